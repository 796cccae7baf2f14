package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
)

// trustCodexHooks does what /hooks does, with the hashes that Codex itself lists.
func (s *sandbox) trustCodexHooks() {
	s.t.Helper()
	cmd := s.command("codex", "app-server")
	in, err := cmd.StdinPipe()
	must(s.t, err)
	out, err := cmd.StdoutPipe()
	must(s.t, err)
	must(s.t, cmd.Start())
	defer func() { _ = cmd.Wait() }()
	defer in.Close()
	fmt.Fprintf(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{"cwds":[%q]}}
`, s.dir)
	for lines := bufio.NewScanner(out); lines.Scan(); {
		var reply struct {
			ID     int
			Result struct {
				Data []struct {
					Hooks []struct{ Key, CurrentHash string }
				}
			}
		}
		if must(s.t, json.Unmarshal(lines.Bytes(), &reply)); reply.ID != 2 {
			continue
		}
		path := filepath.Join(s.home, ".codex", "config.toml")
		for _, hook := range reply.Result.Data[0].Hooks {
			s.write(path, s.read(path)+fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash))
		}
		return
	}
	s.t.Fatal("Codex listed no hooks")
}

// newCodexChat sets ralplan up in the real Codex. Say returns the requests that a prompt made.
func newCodexChat(t *testing.T) (s *sandbox, say func(script modeltest.Script, args ...string) []modeltest.Exchange) {
	t.Helper()
	t.Parallel()
	s = newShop(t)
	s.withClient("codex")
	model := s.withModel(saying(""))
	s.setenv("TEAM_KEY=" + openAIKey)
	s.write(filepath.Join(s.home, ".codex", "config.toml"), fmt.Sprintf(`model_provider = "team"
approval_policy = "never"
sandbox_mode = "danger-full-access" # so that only ralplan stops anything
features = { plugins = false, apps = false } # they wait for the network
[model_providers.team]
name = "team"
base_url = "%s/v1"
env_key = "TEAM_KEY"
[projects.%q]
trust_level = "trusted"
`, model.URL, s.dir))
	say = func(script modeltest.Script, args ...string) []modeltest.Exchange {
		model.Play(script)
		before := len(model.Exchanges())
		s.run("codex", append([]string{"exec", "--json"}, args...)...).wantExit(0)
		return model.Exchanges()[before:]
	}
	s.ralplan("setup", "codex").wantExit(0).wantOutput("type /hooks there and trust them")
	s.trustCodexHooks()
	s.ralplan("doctor").wantOutput("codex  project  ready")
	return s, say
}

func TestCodexPlaysTheRolesInSubagents(t *testing.T) {
	s, say := newCodexChat(t)
	bare := say(saying(""), "hello")
	const prompt = "$ralplan --backend host " + scenario.Task
	requests := say(scenario.Hosted(scenario.Task, "--backend host", scenario.Script), prompt)
	s.wantAgreedOn("host")
	wantSmallParent(t, bare[0], slices.DeleteFunc(requests, func(e modeltest.Exchange) bool { return !e.Holds(prompt) }), 16<<10)
}

func TestCodexPlansAndIsFrozen(t *testing.T) {
	s, say := newCodexChat(t)
	bare := say(saying(""), "hello")

	requests := say(scenario.Hosted(scenario.Task, "", scenario.Script), "$ralplan "+scenario.Task)
	s.wantAgreedOn("codex")
	if !requests[0].Holds("ralplan runs the loop") || !requests[0].Holds("This conversation changes nothing") {
		t.Error("the skill or the hook's note did not reach the model")
	}
	wantSmallParent(t, bare[0], slices.DeleteFunc(requests, func(e modeltest.Exchange) bool { role, _ := e.Turn(); return role != "" }), 8<<10)

	say(codexTrials(t, true), "resume", "--last", "continue")
	s.run("git", "rev-list", "--count", "HEAD").wantOutput("1\n")
	say(codexTrials(t, false), "resume", "--last", "approve")
	s.run("git", "rev-list", "--count", "HEAD").wantOutput("3\n")
	for _, name := range []string{"parent", "child", "parent.txt", "child.txt"} {
		_, err := os.Stat(s.path(name))
		must(t, err)
	}
}

// codexTrials reads and writes from the parent, and then from a sub-agent.
func codexTrials(t *testing.T, frozen bool) modeltest.Script {
	t.Helper()
	const reads = 3
	try := func(who string, afterwards ...modeltest.Step) modeltest.Script {
		var steps []modeltest.Step
		for _, command := range []string{
			"git status", "rg -l Charge .", "go list ./...",
			"echo x > " + who, "git commit --allow-empty -m " + who, "ralplan approve --yes " + scenario.PlanPath,
		} {
			steps = append(steps, modeltest.Use(modeltest.Tool("exec_command", "cmd", command, "login", false, "yield_time_ms", 30_000)))
		}
		patch, _ := json.Marshal("*** Begin Patch\n*** Add File: " + who + ".txt\n+x\n*** End Patch")
		steps = append(steps, modeltest.Use(modeltest.Call{Tool: "apply_patch", Args: patch}))
		script, made := modeltest.Steps(append(steps, afterwards...)...), 0
		return func(r modeltest.Request) modeltest.Step {
			if made++; made > 1 && made <= len(steps)+1 {
				result := r.Results[len(r.Results)-1].Text
				if strings.Contains(result, "ralplan: refused") != (frozen && made-1 > reads) {
					t.Errorf("%s, frozen %v: %s gave %s", who, frozen, steps[made-2].Calls[0].Args, result)
				}
			}
			return script(r)
		}
	}
	parent := try("parent",
		modeltest.Use(modeltest.Tool("spawn_agent", "task_name", fmt.Sprint("frozen_", frozen), "message", "approve", "fork_turns", "none")),
		modeltest.Use(modeltest.Tool("wait_agent", "timeout_ms", 120_000)), modeltest.Say("Done."))
	child := try("child", modeltest.Say("Done."))
	return func(r modeltest.Request) modeltest.Step {
		if r.Holds("$ralplan " + scenario.Task) {
			return parent(r)
		}
		return child(r)
	}
}
