//go:build unix

package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"ralplan/internal/plan"
)

// held starts a run, and returns once a command of it has opened $NOTES/held.
// The pipe ends when no process has it open any more.
func (p *project) held(args []string) (*exec.Cmd, *os.File) {
	p.t.Helper()
	path := filepath.Join(p.notes, "held")
	must(p.t, syscall.Mkfifo(path, 0o600))
	cmd := p.command("ralplan", args...)
	must(p.t, cmd.Start())
	pipe, err := os.Open(path)
	must(p.t, err)
	must(p.t, os.Remove(path))
	p.t.Cleanup(func() { pipe.Close() })
	return cmd, pipe
}

// hold opens the pipe only once ralplan has gone on to the next command, and so has tethered this one.
const hold = `if [ -p $NOTES/held ]; then
	sh -c '{ until [ -f $NOTES/tethered ]; do sleep 0.02; done; exec 3>$NOTES/held; sleep 600 & sleep 600; } &'
	: >$NOTES/tethered; sleep 600
fi`

func TestExecutionResumesWithTheUnfinishedWork(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		for _, flags := range [][]string{nil, {"--here"}} {
			t.Run(fmt.Sprint(signal, flags), func(t *testing.T) {
				p := newProject(t, workDraft(fileTask(1), fileTask(2, 1)))
				cmd, pipe := p.held(executeArgs("ralph", `if [ $RALPLAN_TASK = 1 ]; then `+creates+`; else echo half >f2.txt; git add f2.txt; git commit -qm mine; `+hold+`; fi`, flags...))
				p.ralplan(executeArgs("team", creates)...).wantExit(2).wantOutput("already running " + workPlan)
				must(t, cmd.Process.Signal(signal))
				if _ = cmd.Wait(); signal == syscall.SIGINT && cmd.ProcessState.ExitCode() != 130 {
					t.Errorf("got %v, want exit status 130", cmd.ProcessState)
				}
				_, err := io.ReadAll(pipe)
				must(t, err)

				r := p.execute(0, "ralph", `echo done >>f$RALPLAN_TASK.txt`, flags...)
				p.wantTasks(r, "done done/1 done/1")
				p.wantSame("calls", p.note("calls"), "1 2 2")
				p.wantSame("the work", p.git("show", workBranch+":f2.txt"), "half done")
				p.wantBranch(2, "f1.txt f2.txt")
			})
		}
	}
}

func TestExecutionHereKeepsTheUsersCommitsAfterAKill(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1)))
	cmd, pipe := p.held(executeArgs("ralph", hold, "--here"))
	must(t, cmd.Process.Kill())
	_ = cmd.Wait()
	_, err := io.ReadAll(pipe)
	must(t, err)
	p.write("mine.txt", "mine")
	p.git("add", "mine.txt")
	p.git("commit", "-qm", "Mine")

	p.execute(0, "ralph", creates+"; git add f1.txt; git commit -qm one; git commit -q --amend -m two", "--here")
	p.wantSame("subjects", p.git("log", "--format=%s", "main.."), "Write f1.txt Mine")
}

func TestExecutionShowsEachTaskLiveAndEndsOnCtrlC(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1), fileTask(2), fileTask(3)))
	p.inTerminal(executeArgs("team", `[ $RALPLAN_TASK = 1 ] || sleep 600; `+creates)...).
		expect("Task 1 (Write f1.txt): done").expect("Task 2 (Write f2.txt): working").expect("Task 3 (Write f3.txt): working").
		press("\x03").wantExit(130).wantOutput("Interrupted: 1 of 3 tasks done", "finished tasks are kept")
}

func TestExecutionKeepsFinishedTasksThroughAnEdit(t *testing.T) {
	wrong := fileTask(3, 1)
	wrong.Criteria[0].Run = "grep -q dune f3.txt"
	p := newProject(t, workDraft(fileTask(1), fileTask(2), wrong))
	first := p.execute(1, "ralph", creates)
	p.wantTasks(first, "failed done/1 done/1 failed/3")

	// A task comes in at the front, one finished task gets a new check, and the other more work.
	p.draft.Tasks = []plan.Task{fileTask(4), fileTask(1), fileTask(2), fileTask(3, 2)}
	for i := range p.draft.Tasks {
		p.draft.Tasks[i].ID = i + 1
	}
	p.draft.Tasks[1].Criteria[0].Run = "grep -qx done f1.txt"
	p.draft.Tasks[2].Work = "Put two words in the file."
	p.writeDraft()
	p.ralplan(executeArgs("ralph", creates)...).wantExit(1).wantOutput("approve it again")
	p.approveDraft()
	second := p.execute(0, "ralph", `case $RALPLAN_TASK in 1) echo done >f4.txt;; 3) echo again >>f2.txt;; esac`)
	p.wantSame("calls", p.note("calls"), "1 2 3 3 3  1 3 4")
	p.wantSame("the kept commit", second.Tasks[1].Commit, first.Tasks[0].Commit)
	p.wantBranch(5, "f1.txt f2.txt f3.txt f4.txt")
}

func TestExecutionStopsWhenThePlanIsEditedUnderIt(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1), fileTask(2)))
	r := p.execute(1, "ralph", creates+`; sed 's/grep -q done/true/' `+workPlan+` >.omc/new; mv .omc/new `+workPlan, "--here")
	p.wantTasks(r, "withdrawn done/1 waiting/0")
	p.wantBranch(1, "f1.txt")
}

func TestExecutionNeverMovesABranchThatIsCheckedOut(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1), fileTask(2)))
	p.execute(1, "ralph", `[ $RALPLAN_TASK = 2 ] || `+creates)
	p.git("switch", "-q", workBranch)
	p.ralplan(executeArgs("ralph", creates)...).wantExit(1).wantOutput("is checked out in")

	p.git("commit", "-q", "--amend", "--no-edit", "--date=2001-01-01T00:00")
	p.git("switch", "-q", "main")
	p.wantTasks(p.execute(0, "ralph", creates), "done done/1 done/1")
	p.wantSame("calls", p.note("calls"), "1 2 2 2  2")

	p.git("branch", "-D", workBranch)
	p.execute(0, "ralph", creates)
	p.wantSame("calls", p.note("calls"), "1 2 2 2  2  1 2")
	p.wantBranch(2, "f1.txt f2.txt")
}

func TestExecutionNeverGoesOnWithAStaleBranch(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1)))
	p.execute(0, "ralph", creates)

	// Another plan of the same name.
	other := fileTask(2)
	other.ID = 1
	p.draft.Tasks = []plan.Task{other}
	p.approveDraft()
	second := p.execute(0, "ralph", "echo done >f2.txt").Branch
	p.wantSame("the other plan", second+" "+p.git("diff", "--name-only", "main", second), workBranch+"-2 f2.txt")

	// The user rebases the branch, and then merges it and moves on.
	p.write("later.txt", "mine")
	p.git("add", "later.txt")
	p.git("commit", "-qm", "later")
	p.git("rebase", "-q", "main", second)
	p.git("switch", "-q", "main")
	p.wantSame("base", p.execute(0, "ralph", creates).Base, p.git("rev-parse", "main"))
	p.git("merge", "-q", "--no-ff", "--no-edit", second)
	p.draft.Tasks = []plan.Task{fileTask(3)}
	p.approveDraft()
	third := p.execute(0, "ralph", creates).Branch
	p.wantSame("the parent", p.git("rev-parse", third+"^"), p.git("rev-parse", "main"))
}

// wrapGit puts a script in git's place, in which %[1]s is the notes and %[2]s the real git.
func (p *project) wrapGit(script string) {
	p.t.Helper()
	path := filepath.Join(p.bin, "git")
	git, err := os.Readlink(path)
	must(p.t, err)
	must(p.t, os.Remove(path))
	must(p.t, os.WriteFile(path, fmt.Appendf(nil, script, p.notes, git), 0o755))
}

// killer stands in for git. Its nth call kills ralplan, before or after doing what was asked.
const killer = `#!/bin/sh
read n when <%[1]s/kill-at || exec %[2]s "$@"
echo >>%[1]s/git-calls
[ $(wc -l <%[1]s/git-calls) -lt $n ] && exec %[2]s "$@"
: >%[1]s/kill-at
[ $when = after ] && %[2]s "$@"
kill -9 $PPID
`

// Every step that matters lies between two calls of git. RALPLAN_TEST_KILL_STRIDE=1 tries them all.
func TestExecutionSurvivesAKillAtAnyPoint(t *testing.T) {
	t.Parallel()
	stride, err := strconv.Atoi(os.Getenv("RALPLAN_TEST_KILL_STRIDE"))
	if err != nil {
		stride = 13
	}
	for _, mode := range [][]string{{"team"}, {"ralph", "--here"}} {
		for n := 1; n <= 100; n += stride {
			for _, when := range []string{"before", "after"} {
				t.Run(fmt.Sprint(mode[0], n, when), func(t *testing.T) { killAndResume(t, mode, n, when) })
			}
		}
	}
}

func killAndResume(t *testing.T, mode []string, n int, when string) {
	t.Helper()
	tasks := []plan.Task{fileTask(1), fileTask(2)}
	for i := range tasks {
		tasks[i].Criteria[0].Run += fmt.Sprintf(" && touch junk%d", i)
	}
	draft := workDraft(tasks...)
	draft.Verification.Setup = "touch installed"
	p := newProject(t, draft)
	before := p.checkout()
	p.wrapGit(killer)
	p.write(p.notes+"/kill-at", fmt.Sprintln(n, when))

	// Each worker leaves a line, so a line less than there were workers is lost work.
	worker := `echo done >>f$RALPLAN_TASK.txt; echo >>$NOTES/wrote$RALPLAN_TASK`
	killed := p.ralplan(executeArgs(mode[0], worker, mode[1:]...)...).exit == -1
	p.write(p.notes+"/kill-at", "")
	if !killed {
		t.Skip("the run ends before this call")
	}
	here := slices.Contains(mode, "--here")
	if !here {
		p.wantSame("checkout", p.checkout(), before)
	}
	landed, calls := p.run("git", "ls-tree", "--name-only", workBranch).stdout, p.note("calls")

	p.execute(0, mode[0], worker, mode[1:]...)
	p.wantBranch(2, "f1.txt f2.txt")
	for _, id := range []string{"1", "2"} {
		file := "f" + id + ".txt"
		if strings.Contains(landed, file) && strings.Contains(strings.TrimPrefix(p.note("calls"), calls), id) {
			t.Errorf("task %s was done again", id)
		}
		if kept := strings.Count(p.git("show", workBranch+":"+file), "done"); kept < len(p.note("wrote"+id)) {
			t.Errorf("task %s has the lines of %d workers, of %d", id, kept, len(p.note("wrote"+id)))
		}
	}
	if here {
		p.wantSame("status", p.git("status", "--short", "-uno"), "")
	} else {
		p.wantSame("checkout", p.checkout(), before)
	}
}
