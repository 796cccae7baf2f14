package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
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

// besideOMC sets ralplan up, and loads OMC less the hooks that would still write after the test has ended.
func (c *chat) besideOMC() {
	c.t.Helper()
	c.ralplan("setup", "claude", "--user").wantExit(0)
	c.flags = append(c.flags, "mcp__plugin_ralplan_ralplan", "--plugin-dir", omcFolder(c.t))
	node := filepath.Join(c.bin, "node")
	must(c.t, os.Rename(node, node+".real"))
	must(c.t, os.WriteFile(node, []byte("#!/bin/sh\ncase $* in *session-end*) exit ;; esac\nexec node.real \"$@\"\n"), 0o755))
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
	c.besideOMC()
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
