package e2e

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
	"ralplan/internal/planning"
)

// unbrokenRun returns the plan and the journal's lines of a run that nothing disturbs.
func unbrokenRun(t *testing.T) (plan string, journal [][]byte, took time.Duration) {
	t.Helper()
	s := newShop(t)
	s.withModel(scenario.Script)
	began := time.Now()
	report := decode[planning.Report](s.ralplan(scenario.Task, "--backend", "anthropic", "--json").wantExit(0))
	return s.read(report.Plan), bytes.SplitAfter([]byte(s.read(".omc/ralplan/"+report.Run+".jsonl")), []byte("\n")), time.Since(began)
}

func (s *sandbox) wantOnlyPlan(want string) {
	s.t.Helper()
	plans, _ := filepath.Glob(s.path(".omc/plans/*.md"))
	if len(plans) != 1 || s.read(scenario.PlanPath) != want {
		s.t.Fatalf("plans %v; got\n%s\nwant\n%s", plans, s.read(scenario.PlanPath), want)
	}
}

// A process can die between any two writes, or within one: every such journal
// must lead to the same plan, and to no second payment for a turn.
func TestResumeFromEveryPointOfTheJournal(t *testing.T) {
	t.Parallel()
	want, lines, _ := unbrokenRun(t)
	s := newShop(t)
	server := s.withModel(scenario.Script)
	for kept := 1; kept < len(lines)-1; kept++ {
		whole := bytes.Join(lines[:kept], nil)
		must(t, os.RemoveAll(s.path(".omc")))
		s.write(".omc/ralplan/cut.jsonl", string(whole)+string(lines[kept][:len(lines[kept])/2*(kept%2)]))
		replies := 0
		server.Play(func(request modeltest.Request) modeltest.Step {
			step := scenario.Script(request)
			if step.Reply != nil {
				replies++
			}
			return step
		})
		s.ralplan("status", "--json").wantOutput(`"status": "interrupted"`)
		s.ralplan("resume").wantExit(0)
		s.wantOnlyPlan(want)
		server.Play(scenario.Script)
		if paid := bytes.Count(whole, []byte(`"event":`)); paid+replies != 7 {
			t.Fatalf("after line %d: %d turns were kept and %d taken", kept, paid, replies)
		}
	}
	// The plan was written, but not the entry that says so.
	s.write(".omc/ralplan/cut.jsonl", string(bytes.Join(lines[:len(lines)-2], nil)))
	s.ralplan("resume").wantExit(0)
	s.wantOnlyPlan(want)
}

func TestResumeAfterKill(t *testing.T) {
	t.Parallel()
	want, _, took := unbrokenRun(t)
	moments := rand.New(rand.NewPCG(1, 1))
	s := newShop(t)
	s.withModel(scenario.Script)
	for range 25 {
		must(t, os.RemoveAll(s.path(".omc")))
		cmd := s.command("ralplan", scenario.Task, "--backend", "anthropic")
		must(t, cmd.Start())
		time.Sleep(time.Duration(moments.Int64N(int64(took))))
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		if resumed := s.ralplan("resume"); !strings.Contains(resumed.stderr, "there is no run here yet") {
			resumed.wantExit(0)
			s.wantOnlyPlan(want)
		}
	}
}

// startHung starts a run whose Critic never answers, and returns once it is asked.
func (s *sandbox) startHung() (*exec.Cmd, *modeltest.Server) {
	s.t.Helper()
	asked := make(chan struct{})
	tell := sync.OnceFunc(func() { close(asked) })
	server := s.withModel(func(request modeltest.Request) modeltest.Step {
		if role, _ := request.Turn(); role == "critic" {
			tell()
			return modeltest.Fail(modeltest.Hang)
		}
		return scenario.Script(request)
	})
	cmd := s.command("ralplan", scenario.Task, "--backend", "anthropic")
	must(s.t, cmd.Start())
	select {
	case <-asked:
	case <-time.After(2 * time.Minute):
		s.t.Fatal("the Critic was never asked")
	}
	return cmd, server
}

func TestASecondProcessIsToldAndCanCancel(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	cmd, _ := s.startHung()
	wantPieces(t, "the state", s.read(".omc/ralplan-state.json"), `"active": true`, `"current_phase": "critic_review"`)
	s.ralplan("status", "--json").wantOutput(`"status": "running"`)
	s.ralplan("resume").wantExit(2).wantOutput("another process is working on run")
	s.ralplan("cancel", "--json").wantExit(0).wantOutput(`"status": "cancelled"`)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("the cancelled run ended with %v", cmd.ProcessState)
	}
	wantPieces(t, "the state", s.read(".omc/ralplan-state.json"), `"active": false`)
	s.ralplan("resume", "--json").wantExit(1).wantOutput(`"status": "cancelled"`)
}

func TestAnInterruptedRunResumesOnAnotherBackend(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	cmd, server := s.startHung()
	must(t, cmd.Process.Signal(os.Interrupt))
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("the interrupted run ended with %v", cmd.ProcessState)
	}
	server.Play(scenario.Script)
	report := decode[planning.Report](s.ralplan("resume", "--critic", "openai", "--json").wantExit(0))
	var backends []string
	for _, turn := range report.Turns {
		backends = append(backends, fmt.Sprintf("%.1s", turn.Backend))
	}
	if got := strings.Join(backends, ""); got != "aaaoaao" {
		t.Errorf("the turns went to %s", got)
	}
}

func TestABudgetOutlivesATurnThatWasCutShort(t *testing.T) {
	t.Parallel()
	_, lines, _ := unbrokenRun(t)
	s := newShop(t)
	s.withModel(scenario.Script)
	s.write(".omc/ralplan/cut.jsonl", string(lines[0])+`{"spent":{"input_tokens":900,"unpriced":true}}`+"\n")
	s.ralplan("resume", "--budget", "5").wantExit(0)
}
