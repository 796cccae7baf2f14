package e2e

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
	"ralplan/internal/store"
)

func turnIn(tb testing.TB, result string) string {
	tb.Helper()
	match := regexp.MustCompile(`turn (\w+\.\d+)`).FindStringSubmatch(result)
	if match == nil {
		tb.Fatalf("no turn in %q", result)
	}
	return match[1]
}

func runIn(result string) string { return strings.TrimPrefix(result, "ralplan run ")[:8] }

func TestInspectorListsAndCallsEveryTool(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.withClient("mcp-inspector-cli")
	program, err := filepath.EvalSymlinks(filepath.Join(s.bin, "mcp-inspector-cli"))
	must(t, err)
	inspect := func(args ...string) outcome {
		// This version finds its own package.json only from its own folder.
		cmd := s.command("node", append([]string{filepath.Join(filepath.Dir(program), "index.js"), "ralplan", "mcp", "--root=" + s.dir, "--method"}, args...)...)
		cmd.Dir = filepath.Dir(program)
		return s.finish(cmd).wantExit(0)
	}
	var called []string
	call := func(tool, want string, args ...string) string {
		t.Helper()
		called = append(called, tool)
		result := decode[mcp.CallToolResult](inspect(slices.Concat([]string{"tools/call", "--tool-name", tool, "--tool-arg"}, args)...))
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError || !strings.Contains(text, want) {
			t.Fatalf("%s: want %q in %s", tool, want, text)
		}
		return text
	}
	started := call("plan", "role analyst", "task="+scenario.Task, "flags=--backend host --interactive")
	turn, run := "turn="+turnIn(t, started), "run="+runIn(started)
	call("brief", "# Your turn: analyst", turn, "role=analyst")
	call("list", "go.mod", turn)
	call("read", "module ", turn, "path=go.mod")
	call("search", "shop/checkout.go", turn, "pattern=another card")
	call("symbol", "func ", turn, "name=Charge")
	call("history", "history", turn)
	analysis, _ := json.Marshal(scenario.Analysis())
	asked := call("submit", "Should declined cards be retried?", turn, "role=analyst", "reply="+string(analysis))
	call("answer", "role planner", "turn="+turnIn(t, asked), "answer=once")
	call("resume", "role planner", run)
	call("status", "role planner", run)

	listed := decode[mcp.ListToolsResult](inspect("tools/list")).Tools
	if len(listed) != len(called) || slices.ContainsFunc(listed, func(tool *mcp.Tool) bool { return !slices.Contains(called, tool.Name) }) {
		t.Errorf("called %q, of %d tools", called, len(listed))
	}
}

// mcpClient is connected to `ralplan mcp`.
type mcpClient struct {
	testing.TB
	*mcp.ClientSession
}

func (s *sandbox) connect(options *mcp.ClientOptions, args ...string) mcpClient {
	s.t.Helper()
	transport := &mcp.CommandTransport{Command: s.command("ralplan", append([]string{"mcp"}, args...)...)}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(s.t.Context(), transport, nil)
	must(s.t, err)
	s.t.Cleanup(func() { session.Close() })
	return mcpClient{s.t, session}
}

func (c mcpClient) call(tool string, arguments fields, pieces ...string) string {
	c.Helper()
	result, err := c.CallTool(c.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments, Meta: mcp.Meta{"progressToken": 1}})
	must(c, err)
	text := result.Content[0].(*mcp.TextContent).Text
	wantPieces(c, tool+"'s result", text, pieces...)
	return text
}

func TestARunOutlivesItsCallAndItsServer(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	shown := make(chan struct{})
	release := sync.OnceFunc(func() { close(shown) })
	s.withModel(func(r modeltest.Request) modeltest.Step { <-shown; return scenario.Script(r) })
	t.Cleanup(release)
	first := s.connect(nil, "--wait", "1ms")
	run := runIn(first.call("plan", fields{"task": scenario.Task, "flags": "--backend anthropic --max-rounds 3"}, ": running", "Deliberate mode"))
	must(t, first.Close())

	second := s.connect(&mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
		if r.Params.Message == "Round 1 of at most 3, Analyst" {
			release()
		}
	}}, "--wait", "4m")
	second.call("resume", fields{"run": run}, "pending approval: "+scenario.PlanPath, "Consensus in round 2")
	second.call("plan", fields{"task": "x", "revise": "../../go.mod"}, "there is no plan")
	second.call("plan", fields{"task": "x", "approve": true}, "do not fit")
	second.call("plan", fields{"task": "x", "flags": "--yes"}, "unknown flag: --yes", "--deliberate")
	second.call("plan", fields{"task": "x", "flags": "--context " + filepath.Join(s.home, ".gitconfig")}, "read the file yourself")
}

func TestAFailedRunIsReportedOverMCP(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.connect(nil, "--host", "claude").call("plan", fields{"task": scenario.Task}, "no run was started", "not installed")
	model := s.withModel(modeltest.Steps(modeltest.Fail(modeltest.Refusal)))
	c := s.connect(nil, "--wait", "4m")
	c.call("plan", fields{"task": scenario.Task, "flags": "--backend anthropic"}, ": paused", "refused to answer")
	model.Play(scenario.Script)
	c.call("resume", nil, "pending approval")
	c.call("plan", fields{"task": "two attempts", "revise": scenario.PlanPath, "flags": "--planner host"}, "role planner")
}

func TestAMixedRunOverMCPKeepsItsFlags(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	flags := "--backend compatible:m --analyst host --base-url " + s.withModel(scenario.Script).URL + "/v1"
	c := s.connect(nil, "--wait", "4m")
	turn := turnIn(t, c.call("plan", fields{"task": scenario.Task, "flags": flags}, "role analyst"))
	c.call("submit", fields{"turn": turn, "role": "analyst", "reply": scenario.Analysis()}, "pending approval")
	s.wantAgreedOn("compatible:m")
}

func TestADollarSignInTheFlagsIsNoVariable(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.withModel(modeltest.Steps(modeltest.Fail(modeltest.Refusal)))
	c := s.connect(nil, "--wait", "4m")
	for flag, want := range map[string]float64{"--budget $10": 10, `--budget="$1.50"`: 1.5, "--budget '$2'": 2} {
		run, err := store.Open(s.dir).Load(runIn(c.call("plan", fields{"task": scenario.Task, "flags": flag + " --backend anthropic"}, "paused")))
		must(t, err)
		if run.Casting.Budget != want {
			t.Errorf("%s set a budget of %v", flag, run.Casting.Budget)
		}
	}
}

func TestAnInteractiveRunOnTheHostOverMCP(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.write("notes.md", "Keep the old endpoint.\n"+strings.Repeat("A line of a long issue.\n", 2000))
	c := s.connect(nil, "--host", "cursor", "--wait", "4m")
	result := c.call("plan", fields{"task": scenario.Task, "flags": "-i --context notes.md", "context": "We chose Postgres."}, "Start ralplan-analyst")
	first := turnIn(t, result)
	c.call("brief", fields{"turn": first, "role": "analyst"}, "We chose Postgres.", "Keep the old endpoint.", "[Page 1 of 3.")
	c.call("brief", fields{"turn": first, "role": "analyst", "page": 3}, "# Your turn: analyst", "# How to reply")
	c.call("submit", fields{"turn": first, "role": "critic", "reply": scenario.Judgement(2)}, "counts from no other role")
	c.call("submit", fields{"turn": first, "role": "analyst", "reply": fields{"gaps": 1}}, "still open")
	play := func(role string, round int, pieces ...string) {
		t.Helper()
		result = c.call("submit", fields{"turn": turnIn(t, result), "role": role, "reply": scenario.Reply(role, round)}, pieces...)
	}
	play("analyst", 1, "with AskQuestion", "no | once")
	c.call("submit", fields{"turn": first, "role": "analyst", "reply": scenario.Analysis()}, "not the open turn")
	c.call("submit", fields{"turn": turnIn(t, result), "role": "planner", "reply": scenario.Proposal(1)}, "is the user's")
	result = c.call("answer", fields{"turn": turnIn(t, result), "answer": "no"}, "Start ralplan-planner")
	play("planner", 1, "proceed | request changes | skip review")
	draft := regexp.MustCompile(`\S+\.draft\.md`).FindString(result)
	wantPieces(t, "the draft", s.read(draft), scenario.Draft().Title)
	result = c.call("answer", fields{"turn": turnIn(t, result), "answer": "Proceed"}, "Start ralplan-architect")
	play("architect", 1)
	wantPieces(t, "the state", s.read(".omc/ralplan-state.json"), "critic_review")
	play("critic", 1)
	play("planner", 2)
	play("architect", 2)
	play("critic", 2, "pending approval", "by typing approve")
	if _, err := os.Stat(s.path(draft)); err == nil {
		t.Error("the draft has outlived its run")
	}
}
