package e2e

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ralplan/internal/modeltest/scenario"
)

// forSizes runs a benchmark on the program as it is released, which starts faster than a test's:
// in the sample shop, with 1,000 stored runs and conversations, and with Go's source tree added.
func forSizes(b *testing.B, bench func(b *testing.B, s *sandbox)) {
	b.Helper()
	program := filepath.Join(b.TempDir(), "ralplan")
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", program, "../cmd/ralplan")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	must(b, build.Run())
	for _, size := range []struct {
		name string
		grow func(*sandbox)
	}{{"shop", func(*sandbox) {}}, {"1000-runs", (*sandbox).addHistory}, {"go-tree", (*sandbox).addGoTree}} {
		b.Run(size.name, func(b *testing.B) {
			s := newShop(b)
			must(b, os.Remove(filepath.Join(s.bin, "ralplan")))
			must(b, os.Symlink(program, filepath.Join(s.bin, "ralplan")))
			size.grow(s)
			bench(b, s)
		})
	}
}

func (s *sandbox) addHistory() {
	old := s.talk("claude", "old")
	old.prompt("/ralplan " + scenario.Task)
	run := s.planOnHost().Run
	old.follow(run)
	journal, plan, file := s.read(".omc/ralplan/"+run+".jsonl"), s.read(scenario.PlanPath), s.freezeRecord()
	record, lastWeek := s.read(file), time.Now().AddDate(0, 0, -7)
	for i := range 1000 {
		id := fmt.Sprintf("old%05d", i)
		for path, content := range map[string]string{
			s.path(".omc/ralplan/" + id + ".jsonl"):                 journal,
			s.path(".omc/plans/" + id + ".md"):                      plan,
			filepath.Join(filepath.Dir(file), "claude-"+id+".json"): strings.ReplaceAll(record, run, id),
		} {
			s.write(path, content)
			must(s.t, os.Chtimes(path, lastWeek, lastWeek))
		}
	}
}

func (s *sandbox) addGoTree() {
	root := strings.TrimSpace(s.run("go", "env", "GOROOT").wantExit(0).stdout)
	must(s.t, os.CopyFS(s.path("go"), os.DirFS(filepath.Join(root, "src"))))
	s.run("git", "config", "gc.auto", "0").wantExit(0)
	s.commit()
}

// timings gathers durations by name, and reports the median of each.
type timings map[string][]time.Duration

func (t timings) report(b *testing.B) {
	b.Helper()
	for name, all := range t {
		slices.Sort(all)
		b.ReportMetric(all[len(all)/2].Seconds()*1000, name+"-ms")
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkHook runs our hook and one of OMC's in turn on the same event, each through a shell as Claude Code does.
func BenchmarkHook(b *testing.B) {
	omc := omcFolder(b)
	forSizes(b, func(b *testing.B, s *sandbox) {
		b.Helper()
		s.setenv("CLAUDE_PLUGIN_ROOT=" + omc)
		free, frozen, runless := s.talk("claude", "free"), s.talk("claude", "frozen"), s.talk("claude", "runless")
		frozen.prompt("/ralplan " + scenario.Task)
		run := s.planOnHost().Run
		frozen.follow(run)
		file := s.recordHolding(run)
		unshown := s.read(file)
		frozen.event("Stop", nil).want(b, "Type approve")
		shown := s.read(file)
		agentEnded := fields{"tool_name": "Agent", "tool_input": fields{"subagent_type": "ralplan:critic", "prompt": "turn " + run + ".7"}}
		runless.prompt("/ralplan something else")
		read := fields{"tool_name": "Bash", "tool_input": fields{"command": "git status"}}
		write := fields{"tool_name": "Write", "tool_input": fields{"file_path": "a.go"}}
		const onPrompt, onTool, onResult, onStop = "keyword-detector", "pre-tool-enforcer", "post-tool-verifier", "persistent-mode"
		for _, c := range []struct {
			name  string
			talk  *talk // nil for a new conversation each time
			event string
			with  fields
			omc   string
			want  string
		}{
			{"prompt", free, "UserPromptSubmit", fields{"prompt": "why does the checkout test fail?"}, onPrompt, ""},
			{"gate-passes", free, "UserPromptSubmit", fields{"prompt": "team rename Charge to Collect in pay/charge.go"}, onPrompt, ""},
			{"gate-freezes", nil, "UserPromptSubmit", fields{"prompt": "ralph make the app better"}, onPrompt, "too vague"},
			{"tool", free, "PreToolUse", read, onTool, ""},
			{"stop", free, "Stop", nil, onStop, ""},
			{"frozen-prompt", frozen, "UserPromptSubmit", fields{"prompt": "why a key?"}, onPrompt, "is planning"},
			{"frozen-read", frozen, "PreToolUse", read, onTool, ""},
			{"frozen-write", frozen, "PreToolUse", write, onTool, "refused"},
			{"runless-write", runless, "PreToolUse", write, onTool, "refused"},
			{"agent-ended", frozen, "PostToolUse", agentEnded, onResult, "pending approval"},
			{"compacted", frozen, "SessionStart", fields{"source": "compact"}, "session-start", "is planning"},
			{"frozen-stop", frozen, "Stop", nil, onStop, ""},
			{"show-plan", frozen, "Stop", nil, onStop, "Type approve"},
			{"approve", frozen, "UserPromptSubmit", fields{"prompt": "approve"}, onPrompt, "has approved"},
		} {
			b.Run(c.name, func(b *testing.B) {
				times := timings{}
				for b.Loop() {
					talk := cmp.Or(c.talk, s.talk("claude", rand.Text()))
					s.write(file, map[bool]string{true: unshown, false: shown}[c.name == "show-plan"])
					event := talk.eventJSON(c.event, c.with)
					if got := s.timeHook(times, "ralplan", "ralplan hook claude", event); !strings.Contains(got, c.want) || c.want == "" && got != "" {
						b.Fatalf("want %q, got %q", c.want, got)
					}
					s.timeHook(times, "omc", fmt.Sprintf("node %[1]s/scripts/run.cjs %[1]s/scripts/%s.mjs", omc, c.omc), event)
					if c.name == "approve" {
						approvals, _ := filepath.Glob(filepath.Join(s.home, ".local/state/ralplan/*/approvals"))
						must(b, os.RemoveAll(approvals[0]))
					}
				}
				times.report(b)
			})
		}
	})
}

func (s *sandbox) recordHolding(run string) string {
	files, _ := filepath.Glob(filepath.Join(s.home, ".local/state/ralplan/conversations/*"))
	return files[slices.IndexFunc(files, func(file string) bool { return strings.Contains(s.read(file), run) })]
}

func (s *sandbox) timeHook(times timings, name, command, event string) string {
	cmd := s.command("sh", "-c", command)
	cmd.Stdin = strings.NewReader(event)
	began := time.Now()
	out := s.finish(cmd).wantExit(0)
	times[name] = append(times[name], time.Since(began))
	times[name+"-cpu"] = append(times[name+"-cpu"], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	return out.stdout
}

// BenchmarkTools plays a two-round run on the host backend, and times each call of a tool.
func BenchmarkTools(b *testing.B) {
	forSizes(b, func(b *testing.B, s *sandbox) {
		b.Helper()
		client, times := s.connect(nil, "--host", "claude", "--wait", "4m"), timings{}
		call := func(tool string, arguments fields, pieces ...string) string {
			began := time.Now()
			result := client.call(tool, arguments, pieces...)
			times[tool] = append(times[tool], time.Since(began))
			return result
		}
		for b.Loop() {
			result := call("plan", fields{"task": scenario.Task, "flags": "--backend host --interactive"})
			for i, role := range strings.Fields("analyst planner architect critic planner architect critic") {
				turn := turnIn(b, result)
				call("brief", fields{"turn": turn, "role": role}, "# Your turn: "+role)
				call("list", fields{"turn": turn, "path": "pay"}, "charge.go")
				call("read", fields{"turn": turn, "path": "pay/charge.go"}, "func Charge")
				call("search", fields{"turn": turn, "pattern": fmt.Sprintf("another card|turn%d", i)}, "shop/checkout.go")
				call("symbol", fields{"turn": turn, "name": "Charge"}, "pay/charge.go")
				call("history", fields{"turn": turn, "path": "pay"}, "Take card payments")
				call("status", nil, turn)
				call("resume", nil, turn)
				result = call("submit", fields{"turn": turn, "role": role, "reply": scenario.Reply(role, 1+i/4)}, "Accepted")
				if i < 2 {
					result = call("answer", fields{"turn": turnIn(b, result), "answer": []string{"no", "proceed"}[i]})
				}
			}
			wantPieces(b, "the last result", result, "pending approval")
		}
		times.report(b)
	})
}
