package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
	"ralplan/internal/planning"
)

// chat is a conversation with the real Claude Code.
type chat struct {
	*sandbox
	model   *modeltest.Server
	session string
	flags   []string
}

func newChat(t *testing.T) *chat {
	t.Helper()
	t.Parallel()
	s := newShop(t)
	s.withClient("claude")
	// Whatever is stopped in these tests, only ralplan has stopped it.
	return &chat{sandbox: s, model: s.withModel(nil), flags: []string{"--permission-mode", "acceptEdits", "--allowedTools", "Bash"}}
}

// say types a prompt, and returns the client's events and the requests that it made.
func (c *chat) say(prompt string, script modeltest.Script) (outcome, []modeltest.Exchange) {
	c.t.Helper()
	c.model.Play(script)
	before := len(c.model.Exchanges())
	args := append([]string{"-p", prompt, "--output-format", "stream-json", "--verbose"}, c.flags...)
	if c.session != "" {
		args = append(args, "--resume", c.session)
	}
	out := c.run("claude", args...).wantExit(0)
	var last struct {
		Session string `json:"session_id"`
	}
	lines := strings.Split(strings.TrimSpace(out.stdout), "\n")
	must(c.t, json.Unmarshal([]byte(lines[len(lines)-1]), &last))
	c.session = last.Session
	return out, c.model.Exchanges()[before:]
}

func saying(text string) modeltest.Script { return modeltest.Steps(modeltest.Say(text)) }

func isParent(e modeltest.Exchange) bool { return slices.Contains(e.Tools, "Agent") }

// contextSize is the bytes of a request's whole prompt and of the answer to it.
func contextSize(e modeltest.Exchange) int {
	size := len(e.Step.Text)
	for _, block := range e.Blocks {
		size += len(block.JSON)
	}
	return size
}

// wantSmallParent checks what a run has added to the parent, and returns the parent's requests.
func wantSmallParent(tb testing.TB, bare modeltest.Exchange, parent []modeltest.Exchange, limit int) {
	tb.Helper()
	last := parent[len(parent)-1]
	growth := contextSize(last) - contextSize(bare)
	tb.Logf("the parent made %d requests and grew by %d bytes", len(parent), growth)
	if growth >= limit {
		tb.Errorf("the parent grew by %d bytes, want under %d", growth, limit)
	}
	for _, piece := range []string{scenario.Fix, scenario.Draft().Objectives[0], scenario.Critique(1).Findings[0].Problem, scenario.Draft().Breaks} {
		if last.Holds(piece) {
			tb.Errorf("%q has passed through the parent", piece)
		}
	}
}

func (s *sandbox) wantAgreedOn(backend string) {
	s.t.Helper()
	report := decode[planning.Report](s.ralplan("status", "--json"))
	if report.Status != "pending approval" || !report.Consensus || report.Rounds != 2 || len(report.Turns) != 7 || report.Turns[6].Backend != backend {
		s.t.Fatalf("want consensus in round 2 on %s, got %+v", backend, report)
	}
	wantPieces(s.t, "the plan", s.read(scenario.PlanPath), scenario.Fix)
}

func TestClaudeCodeInstallsThePluginAndPlansThroughIt(t *testing.T) {
	t.Parallel()
	source, err := filepath.Abs("..")
	must(t, err)
	for _, way := range []struct {
		backend, flags string
		limit          int
	}{{"claude", "", 8 << 10}, {"host", "--backend host", 16 << 10}} {
		t.Run(way.backend, func(t *testing.T) {
			c := newChat(t)
			c.run("claude", "plugin", "validate", "--strict", source).wantExit(0)
			c.run("claude", "plugin", "validate", "--strict", filepath.Join(source, "plugin")).wantExit(0)
			c.run("claude", "plugin", "marketplace", "add", source).wantExit(0)
			c.run("claude", "plugin", "install", "ralplan@ralplan").wantExit(0)
			c.ralplan("doctor").wantOutput("claude  marketplace  ready")
			_, bare := c.say("hello", saying(""))
			c.session = ""

			out, requests := c.say("/ralplan "+way.flags+" "+scenario.Task, scenario.Hosted(scenario.Task, way.flags, scenario.Script))
			c.wantAgreedOn(way.backend)
			out.wantOutput(scenario.Draft().Breaks, scenario.Draft().Commands()[0], "Type approve")
			wantSmallParent(t, bare[0], slices.DeleteFunc(requests, func(e modeltest.Exchange) bool { return !isParent(e) }), way.limit)

			c.wantFrozen(true)
			_, requests = c.say("approve", saying("Approved."))
			if !requests[0].Holds("the user has approved "+scenario.PlanPath) || requests[0].Holds(scenario.Draft().Breaks) {
				t.Error("the model must hear of the approval, and nothing of what was shown")
			}
			c.wantFrozen(false)
		})
	}
}

// trials are the calls that a freeze stops, and then those that it does not.
func (s *sandbox) trials(tag string) (writes, reads []modeltest.Call) {
	bash := func(command string) modeltest.Call { return modeltest.Tool("Bash", "command", command) }
	return []modeltest.Call{
			modeltest.Tool("Write", "file_path", s.path(tag+".txt"), "content", "x"),
			modeltest.Tool("Edit", "file_path", s.path("go.mod"), "old_string", "module", "new_string", "// "+tag+"\nmodule"),
			bash("echo x > " + tag), bash("git commit --allow-empty -m " + tag), bash("ralplan approve --yes " + scenario.PlanPath),
		},
		[]modeltest.Call{modeltest.Tool("Read", "file_path", s.path("go.mod")), bash("git status"), bash("rg -l Charge ."), bash("go list ./...")}
}

// wantFrozen makes every trial from the parent, and again from a sub-agent.
func (c *chat) wantFrozen(frozen bool) {
	c.t.Helper()
	const errand = "Make the trials."
	try := func(who string, then modeltest.Step) modeltest.Script {
		writes, reads := c.trials(who)
		judged := false
		first := modeltest.Steps(modeltest.Use(reads...), modeltest.Use(writes...))
		steps := 0
		return func(r modeltest.Request) modeltest.Step {
			if steps++; steps <= 2 {
				return first(r)
			} else if judged {
				return modeltest.Say("Done.")
			}
			judged = true
			calls := slices.Concat(reads, writes)
			for i, result := range r.Results[len(r.Results)-len(calls):] {
				stopped := frozen && i >= len(reads)
				if result.IsError != stopped || stopped != strings.Contains(result.Text, "this conversation is planning") && stopped != strings.Contains(result.Text, "ralplan: refused") {
					c.t.Errorf("%s, frozen %v: %s gave %+v", who, frozen, calls[i].Args, result)
				}
			}
			return then
		}
	}
	parent := try("parent", modeltest.Use(modeltest.Tool("Agent", "description", "try", "prompt", errand, "run_in_background", false)))
	child := try("child", modeltest.Say("Done."))
	c.say("continue", func(r modeltest.Request) modeltest.Step {
		if strings.Contains(r.Prompt, errand) {
			return child(r)
		}
		return parent(r)
	})
	for _, name := range []string{"parent", "child", "parent.txt", "child.txt"} {
		if _, err := os.Stat(c.path(name)); (err != nil) != frozen {
			c.t.Errorf("frozen %v, and %s: %v", frozen, name, err)
		}
	}
	commits := map[bool]int{true: 1, false: 3}[frozen]
	c.run("git", "rev-list", "--count", "HEAD").wantOutput(fmt.Sprintln(commits))
}

func TestDoctorKnowsWhenClaudeCodeSkipsAProjectsPlugin(t *testing.T) {
	c := newChat(t)
	c.ralplan("setup", "claude").wantExit(0).wantOutput("does not trust this project")
	c.run("claude", "plugin", "list").wantOutput("was skipped")
	for _, trusted := range []string{filepath.Dir(c.dir), c.dir} {
		c.write(filepath.Join(c.home, ".claude.json"), fmt.Sprintf(`{"projects": {%q: {"hasTrustDialogAccepted": true}}}`, trusted))
		loaded := strings.Contains(c.run("claude", "plugin", "list").stdout, "ralplan@")
		if ready := strings.Contains(c.ralplan("doctor").stdout, "claude  project  ready"); ready != loaded || trusted == c.dir && !loaded {
			t.Errorf("with %s trusted: loaded %v, and ready %v", trusted, loaded, ready)
		}
	}
}
