//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ralplan/internal/consensus"
	"ralplan/internal/execute"
	"ralplan/internal/modeltest"
)

// works scripts a worker that runs one shell command for its task, and an Architect that agrees.
func works(client string, command func(task string) string) modeltest.Script {
	turn := regexp.MustCompile(`# Your turn: worker, task (\d+)`)
	return func(r modeltest.Request) modeltest.Step {
		task := turn.FindStringSubmatch(r.Prompt)
		switch {
		case task == nil:
			return modeltest.Reply("advice", consensus.Advice{Summary: "It does what the plan says.", Analysis: "Each task has its test."})
		case r.Steps > 0:
			return modeltest.Say("Done.")
		case client == "claude":
			return modeltest.Use(modeltest.Tool("Bash", "command", command(task[1])))
		}
		return modeltest.Use(modeltest.Tool("exec_command", "cmd", command(task[1]), "yield_time_ms", 30000))
	}
}

func TestRealWorkersCarryOutTheDemoPlan(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/execute/retry.txtar")
	must(t, err)
	files := map[string]string{}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
	}
	forClients(t, func(t *testing.T, s *sandbox, client string) {
		t.Helper()
		s.setenv("GOFLAGS=-trimpath") // so that the work trees share what is compiled
		demo := decode[struct{ Plan string }](s.ralplan("demo", "--json").wantExit(0))
		s.dir = filepath.Join(demo.Plan, "../../..")
		s.ralplan("approve", "--yes").wantExit(0)
		// go list writes to the build cache, as a build does, at a fraction of the cost.
		model := s.withModel(works(client, func(task string) string {
			return "git apply <<'EOF'\n" + files[task] + "EOF\ngo list ./pay && touch $(go env GOCACHE)/x && git status --short && echo confined-$((40+2))"
		}))
		p := &project{sandbox: s}
		before := p.checkout()

		r := decode[execute.Report](s.ralplan("team", "--backend", client, "--json").wantExit(0))
		p.wantTasks(r, "done done/1 done/1 done/1 done/1")
		p.wantSame("checkout", p.checkout(), before)
		p.wantSame("doubts", strings.Join(r.Doubts(), "\n"), "")
		if r.Review == nil || r.Usage.Tokens() == 0 {
			t.Errorf("no review or no usage: %+v", r)
		}
		for _, exchange := range model.Exchanges() {
			if strings.Contains(exchange.Prompt, "# Your turn: worker") && exchange.Steps > 0 {
				p.wantWithin(exchange.Results[0].Text, "confined-42")
			}
		}
		p.git("merge", "-q", r.Branch)
		s.run("go", "test", "./...").wantExit(0)
	})
}

// signalOnceWritten stops a run as soon as a file fits the pattern.
func (p *project) signalOnceWritten(signal os.Signal, pattern string, args []string) {
	p.t.Helper()
	term := p.inTerminal(args...)
	term.until(func() bool {
		written, _ := filepath.Glob(pattern)
		return len(written) > 0
	})
	must(p.t, term.cmd.Process.Signal(signal))
	<-term.ended
}

func TestRealWorkersPauseAndResume(t *testing.T) {
	forClients(t, func(t *testing.T, s *sandbox, client string) {
		t.Helper()
		p := projectIn(s, workDraft(fileTask(1)))
		model := p.withModel(modeltest.Steps(modeltest.Fail(modeltest.UsageLimit)))
		args := []string{"ralph", "--no-review", "--worker", client, "--json"}
		p.wantTasks(decode[execute.Report](p.ralplan(args...).wantExit(3)), "paused paused/0")

		// A sandbox that is killed in mid-command cannot tidy the tree.
		model.Play(works(client, func(string) string { return "echo half >f1.txt; sleep 600" }))
		p.signalOnceWritten(os.Kill, filepath.Join(p.home, ".local/state/ralplan/*/*/trees/*/f1.txt"), args)

		model.Play(works(client, func(task string) string { return fmt.Sprintf("echo done >>f%s.txt", task) }))
		p.wantTasks(decode[execute.Report](p.ralplan(args...).wantExit(0)), "done done/1")
		p.wantSame("the work", p.git("show", workBranch+":f1.txt"), "half done")
		p.wantBranch(1, "f1.txt")
	})
}

func TestRealWorkersBearALongTemporaryFolder(t *testing.T) {
	forClients(t, func(t *testing.T, s *sandbox, client string) {
		t.Helper()
		p := projectIn(s, workDraft(fileTask(1)))
		long := filepath.Join(p.notes, strings.Repeat("long", 25))
		must(t, os.Mkdir(long, 0o700))
		p.setenv("TMPDIR=" + long)
		p.withModel(works(client, func(string) string { return "touch $TMPDIR/x && echo done >f1.txt" }))
		p.wantTasks(decode[execute.Report](p.ralplan("ralph", "--no-review", "--worker", client, "--json").wantExit(0)), "done done/1")
	})
}

func TestRealWorkersHereLeaveNoLitter(t *testing.T) {
	forClients(t, func(t *testing.T, s *sandbox, client string) {
		t.Helper()
		p := projectIn(s, workDraft(fileTask(1), fileTask(2)))
		model := p.withModel(works(client, func(string) string { return "echo half >f1.txt; sleep 600" }))
		args := []string{"ralph", "--here", "--no-review", "--worker", client, "--json"}
		for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
			_ = os.Remove(p.path("f1.txt"))
			p.signalOnceWritten(signal, p.path("f1.txt"), args)
		}

		model.Play(works(client, func(task string) string {
			return fmt.Sprintf("echo done >>f%s.txt; git add -A; git commit -m mine", task)
		}))
		p.wantTasks(decode[execute.Report](p.ralplan(args...).wantExit(0)), "done done/1 done/1")
		p.wantBranch(2, "f1.txt f2.txt")
		p.wantSame("untracked", p.git("ls-files", "--others", "--directory"), ".omc/")
	})
}
