package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
	"ralplan/internal/planning"
)

// fault is a row of the matrix: what goes wrong, and how the run must end.
type fault struct {
	name  string
	step  modeltest.Step
	exit  int
	cause string // a pattern for the message
	// run stands in for a plain `ralplan resume`.
	run func(s *sandbox, server *modeltest.Server, args []string) outcome
}

// faults begins with those that wait between retries.
var faults = []fault{
	{name: "529", step: modeltest.Fail(modeltest.Overloaded), exit: 3, cause: "overloaded"},
	{name: "cut stream", step: modeltest.Fail(modeltest.CutStream), exit: 3, cause: "stream was cut"},
	{name: "429", step: modeltest.Fail(modeltest.RateLimited), exit: 3, cause: "rate limit"},
	{name: "hang", step: modeltest.Fail(modeltest.Hang), exit: 3, cause: "timed out", run: resumeWithTimeout},
	{name: "401", step: modeltest.Fail(modeltest.Unauthorized), exit: 2, cause: "401.*key|key.*401"},
	{name: "unknown model", step: modeltest.Fail(modeltest.UnknownModel), exit: 2, cause: "no such model|404.*model"},
	{name: "usage limit", step: modeltest.Fail(modeltest.UsageLimit), exit: 3, cause: "usage limit"},
	{name: "limit notice", step: modeltest.Fail(modeltest.LimitNotice), exit: 3, cause: "usage limit.*resets 3pm"},
	{name: "refusal", step: modeltest.Fail(modeltest.Refusal), exit: 2, cause: "refused"},
	{name: "output limit", step: modeltest.Fail(modeltest.OutputLimit), exit: 2, cause: "output limit"},
	{name: "context overflow", step: modeltest.Fail(modeltest.ContextOverflow), exit: 2, cause: "context (window|length)"},
	{name: "prose", step: modeltest.Fail(modeltest.Prose), exit: 2, cause: "JSON"},
	{name: "endless tools", step: modeltest.Use(modeltest.Tool("read", "path", "go.mod")), exit: 2, cause: "tool.*no reply"},
	{name: "torn journal", step: modeltest.Fail(modeltest.UsageLimit), exit: 3, cause: "usage limit", run: resumeBetweenTears},
	{name: "full disk", exit: 2, cause: "no space left", run: resumeOnFullDisk},
}

// Every fault strikes every backend at the Critic's last turn, where it could
// most easily pass for a verdict.
func TestFaultMatrix(t *testing.T) {
	t.Parallel()
	before := runToLastTurn(t)
	// The cells mostly wait, so more of them run at once than there are processors.
	var cells errgroup.Group
	cells.SetLimit(20)
	for _, f := range faults {
		for _, spec := range modelBackends {
			cells.Go(func() error {
				t.Run(f.name+"/"+spec, func(t *testing.T) { f.strike(t, before, spec) })
				return nil
			})
		}
	}
	_ = cells.Wait()
}

func (f fault) strike(t *testing.T, before, spec string) {
	t.Helper()
	s := copyOf(t, before)
	server := s.withBackends(modeltest.Steps(f.step), spec)
	args := []string{"resume", "--critic", spec, "--json"}
	var failed outcome
	if f.run == nil {
		failed = s.ralplan(args...)
	} else {
		failed = f.run(s, server, args)
	}
	_, message, _ := strings.Cut(failed.wantExit(f.exit).stderr, "ralplan: ")
	if !regexp.MustCompile(f.cause).MatchString(message) {
		t.Errorf("no %q in the message:\n%s", f.cause, failed.stderr)
	}
	s.wantNoKey(failed.stdout + failed.stderr)
	s.wantNoProcess()
	status := decode[planning.Report](s.ralplan("status", "--json"))
	if !status.Status.Resumable() || status.Rounds != 2 || f.name != "full disk" && (len(status.Turns) != 6 || status.Consensus) {
		t.Errorf("the fault left the run %s after %d turns and %d rounds", status.Status, len(status.Turns), status.Rounds)
	}
	server.Play(scenario.Script)
	if last := s.ralplan("resume", "--timeout", "5m", "--json").wantConsensus().Turns[6]; !strings.HasPrefix(last.Backend, spec) {
		t.Errorf("the last turn went to %s", last.Backend)
	}
}

// runToLastTurn returns a repository whose run lacks only the Critic's approval.
func runToLastTurn(t *testing.T) string {
	t.Helper()
	s := newShop(t)
	s.withModel(func(request modeltest.Request) modeltest.Step {
		if role, round := request.Turn(); role == "critic" && round == 2 {
			return modeltest.Fail(modeltest.UsageLimit)
		}
		return scenario.Script(request)
	})
	s.ralplan(scenario.Task, "--backend", "anthropic").wantExit(3)
	return s.dir
}

func copyOf(t *testing.T, dir string) *sandbox {
	t.Helper()
	s := newSandbox(t)
	must(t, os.CopyFS(s.dir, os.DirFS(dir)))
	return s
}

func resumeWithTimeout(s *sandbox, _ *modeltest.Server, args []string) outcome {
	return s.ralplan(append(args, "--timeout", "3s")...)
}

func resumeBetweenTears(s *sandbox, _ *modeltest.Server, args []string) outcome {
	journals, _ := filepath.Glob(s.path(".omc/ralplan/*.jsonl"))
	tear := func() { s.write(journals[0], s.read(journals[0])+`{"event":{"critic":{"verdict":"approve"`) }
	tear()
	defer tear()
	return s.ralplan(args...)
}

// resumeOnFullDisk moves .omc to a small disk that only this run sees, fills it
// while the model answers, and then brings back what was written.
func resumeOnFullDisk(s *sandbox, server *modeltest.Server, args []string) outcome {
	mount, _ := exec.LookPath("mount")
	unshare, err := exec.LookPath("unshare")
	if err != nil || exec.Command(unshare, "-rm", mount, "-t", "tmpfs", "tmpfs", s.home).Run() != nil {
		s.t.Skip("needs a private mount namespace")
	}
	must(s.t, os.Symlink(unshare, filepath.Join(s.bin, "unshare")))
	must(s.t, os.Rename(s.path(".omc"), s.path("../kept")))
	server.Play(func(request modeltest.Request) modeltest.Step {
		pid, _ := os.ReadFile(s.path("../pid"))
		_ = os.WriteFile(fmt.Sprintf("/proc/%s/root%s/.omc/filler", pid, s.dir), make([]byte, 1<<20), 0o644) // it stops where the disk is full
		return scenario.Script(request)
	})
	const script = `printf $$ >../pid; mkdir .omc; "$0" -t tmpfs -o size=512k tmpfs .omc && cp -r ../kept/. .omc || exit 99
		ralplan "$@"; status=$?
		rm -r .omc/filler ../kept; cp -r .omc ../kept; exit $status`
	full := s.run("unshare", append([]string{"-rm", "sh", "-c", script, mount}, args...)...)
	must(s.t, os.Remove(s.path(".omc")))
	must(s.t, os.Rename(s.path("../kept"), s.path(".omc")))
	return full
}

func TestFaultThatPassesCostsNoPause(t *testing.T) {
	t.Parallel()
	before := runToLastTurn(t)
	for _, spec := range modelBackends {
		t.Run(spec, func(t *testing.T) {
			t.Parallel()
			s := copyOf(t, before)
			approve := modeltest.Reply("critic", scenario.Judgement(2))
			s.withBackends(modeltest.Steps(modeltest.Fail(modeltest.CutStream), modeltest.Fail(modeltest.RateLimited), modeltest.Fail(modeltest.Prose), approve), spec)
			s.ralplan("resume", "--critic", spec, "--json").wantConsensus()
		})
	}
}

func TestInterruptLeavesNoProcess(t *testing.T) {
	t.Parallel()
	before := runToLastTurn(t)
	for _, spec := range modelBackends {
		t.Run(spec, func(t *testing.T) {
			t.Parallel()
			s := copyOf(t, before)
			asked := make(chan struct{})
			tell := sync.OnceFunc(func() { close(asked) })
			server := s.withBackends(func(modeltest.Request) modeltest.Step {
				tell()
				return modeltest.Fail(modeltest.Hang)
			}, spec)
			cmd := s.command("ralplan", "resume", "--critic", spec)
			must(t, cmd.Start())
			ended := make(chan error, 1)
			go func() { ended <- cmd.Wait() }()
			select {
			case <-asked:
			case err := <-ended:
				t.Fatalf("the run ended before the model was asked: %v", err)
			}
			if runtime.GOOS == "linux" && len(s.processes()) == 0 {
				t.Error("the running program is not among the sandbox's processes")
			}
			must(t, cmd.Process.Signal(os.Interrupt))
			if err := <-ended; cmd.ProcessState.ExitCode() != 130 {
				t.Errorf("the run ended with %v", err)
			}
			s.wantNoProcess()
			server.Play(scenario.Script)
			s.ralplan("resume", "--json").wantConsensus()
		})
	}
}

// processes returns the command lines of what runs in the sandbox's folders. It
// finds none where there is no /proc.
func (s *sandbox) processes() (commands []string) {
	running, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range running {
		if dir, _ := os.Readlink(process + "/cwd"); strings.HasPrefix(dir, filepath.Dir(s.dir)+"/") {
			command, _ := os.ReadFile(process + "/cmdline")
			commands = append(commands, strings.ReplaceAll(string(command), "\x00", " "))
		}
	}
	return commands
}

// wantNoProcess allows a killed process the time to die.
func (s *sandbox) wantNoProcess() {
	s.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); len(s.processes()) > 0; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("still running: %.200q", s.processes())
		}
	}
}
