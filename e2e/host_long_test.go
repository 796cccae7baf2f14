package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
)

func omcFolder(tb testing.TB) string {
	tb.Helper()
	clients := os.Getenv("RALPLAN_TEST_CLIENTS")
	if clients == "" {
		tb.Skip("set RALPLAN_TEST_CLIENTS to a folder whose node_modules holds the pinned clients")
	}
	return filepath.Join(clients, "node_modules", "oh-my-claude-sisyphus")
}

func TestTheFreezeAndTheRunSurviveCompaction(t *testing.T) {
	c := newChat(t)
	c.ralplan("setup", "claude", "--user").wantExit(0)
	c.flags = append(c.flags, "mcp__plugin_ralplan_ralplan") // the skill clears our tools for its own turn only
	hosted := scenario.Hosted(scenario.Task, "--backend host", scenario.Script)
	c.say("/ralplan --backend host "+scenario.Task, func(r modeltest.Request) modeltest.Step {
		if slices.Contains(r.Tools, "Agent") && len(r.Results) == 3 {
			return modeltest.Say("I will stop here.")
		}
		return hosted(r)
	})
	c.say("/compact", saying("<summary>We talked.</summary>"))
	c.ralplan("status").wantOutput("waiting")

	c.say("continue", func(r modeltest.Request) modeltest.Step {
		if !slices.Contains(r.Tools, "Agent") || len(r.Results) > 1 {
			return hosted(r)
		}
		if len(r.Results) == 0 {
			return modeltest.Use(modeltest.Tool("Write", "file_path", c.path("new.go"), "content", "x"))
		}
		wantPieces(t, "Write's result", r.Results[0].Text, "ralplan: refused")
		run := regexp.MustCompile(`Run (\w+) is unfinished`).FindSubmatch(r.Body)
		if run == nil {
			return modeltest.Say("I have lost the run.")
		}
		return modeltest.Use(modeltest.Tool("resume", "run", string(run[1])))
	})
	c.wantAgreedOn("host")
}

func TestThePluginWorksBesideOMC(t *testing.T) {
	c := newChat(t)
	c.ralplan("setup", "claude", "--user").wantExit(0)
	c.flags = append(c.flags, "mcp__plugin_ralplan_ralplan", "--plugin-dir", omcFolder(t))
	hosted := scenario.Hosted(scenario.Task, "", scenario.Script)
	_, requests := c.say("/ralplan "+scenario.Task, func(r modeltest.Request) modeltest.Step {
		if !slices.Contains(r.Tools, "Agent") || len(r.Results) > 1 {
			return hosted(r)
		}
		if len(r.Results) == 0 { // as OMC's hook has told it
			return modeltest.Use(modeltest.Tool("Skill", "skill", "oh-my-claudecode:ralplan"))
		}
		wantPieces(t, "Skill's result", r.Results[0].Text, "ralplan's own plan tool")
		return modeltest.Use(modeltest.Tool("plan", "task", scenario.Task))
	})
	if !requests[0].Holds("Disregard any other ralplan workflow") {
		t.Error("the model was not told which ralplan counts")
	}
	c.wantAgreedOn("claude")
	if _, requests = c.say("ralph fix this", saying("")); len(requests) > 0 {
		t.Error("OMC's ralph started in a frozen conversation")
	}

	c.say("approve", saying("Approved."))
	c.ralplan("status").wantOutput("approved")
}

// OMC's hook arms its loop on "ralph ..." whatever the gate says.
func TestAnotherHookCannotKeepAFrozenAgentGoing(t *testing.T) {
	c := newChat(t)
	c.ralplan("setup", "claude", "--user").wantExit(0)
	c.write(filepath.Join(c.home, ".claude/settings.json"), `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo go on >&2; exit 2"}]}]}}`)
	out, requests := c.say("ralph make the app better", saying("It needs a plan."))
	out.wantOutput("too vague for ralph", "force:")
	if len(requests) != 2 || !requests[0].Holds("so do not start it") {
		t.Errorf("want the gate's note, and the loop ended after one more try; got %d requests", len(requests))
	}
}

// BenchmarkHook runs our hook and OMC's on the same events, each through a shell as Claude Code does.
func BenchmarkHook(b *testing.B) {
	s, omc := newShop(b), omcFolder(b)
	program := filepath.Join(s.home, "ralplan")
	s.finish(exec.Command("go", "build", "-o", program, "../cmd/ralplan")).wantExit(0)
	free, frozen := s.talk("claude", "free"), s.talk("claude", "frozen")
	frozen.prompt("/ralplan " + scenario.Task)
	frozen.follow(s.planOnHost().Run)
	s.setenv("CLAUDE_PLUGIN_ROOT=" + omc)
	read := fields{"tool_name": "Bash", "tool_input": fields{"command": "git status"}}
	for _, c := range []struct{ name, event, script string }{
		{"prompt", free.eventJSON("UserPromptSubmit", fields{"prompt": "why does the checkout test fail?"}), "keyword-detector"},
		{"gate", free.eventJSON("UserPromptSubmit", fields{"prompt": "team rename Charge to Collect in pay/charge.go"}), "keyword-detector"},
		{"tool", free.eventJSON("PreToolUse", read), "pre-tool-enforcer"},
		{"frozen-read", frozen.eventJSON("PreToolUse", read), "pre-tool-enforcer"},
		{"frozen-write", frozen.eventJSON("PreToolUse", fields{"tool_name": "Write", "tool_input": fields{"file_path": "a.go"}}), "pre-tool-enforcer"},
	} {
		for _, hook := range [][2]string{{"ralplan", program + " hook claude"}, {"omc", fmt.Sprintf("node %[1]s/scripts/run.cjs %[1]s/scripts/%s.mjs", omc, c.script)}} {
			b.Run(c.name+"/"+hook[0], func(b *testing.B) {
				var seconds float64
				for b.Loop() {
					cmd := s.command("sh", "-c", hook[1])
					cmd.Stdin = strings.NewReader(c.event)
					must(b, cmd.Run())
					seconds += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
				}
				b.ReportMetric(seconds*1000/float64(b.N), "cpu-ms/op")
			})
		}
	}
}
