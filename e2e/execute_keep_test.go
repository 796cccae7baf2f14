package e2e

import (
	"os"
	"strings"
	"testing"

	"ralplan/internal/plan"
)

func listing(task plan.Task, action plan.Action, paths ...string) plan.Task {
	for _, path := range paths {
		task.Files = append(task.Files, plan.File{Action: action, Citation: plan.Citation{Path: path}})
	}
	return task
}

func TestExecutionCommitsTheLockFileThatSetupUpdates(t *testing.T) {
	for _, flags := range [][]string{nil, {"--here"}} {
		t.Run(strings.Join(flags, ""), func(t *testing.T) {
			draft := workDraft(fileTask(1), fileTask(2), fileTask(3))
			draft.Verification.Setup = "cat package.json >package-lock.json && echo $RANDOM >>package-lock.json && touch installed"
			p := newProject(t, draft)
			p.write("package.json", "")
			p.write("package-lock.json", "")
			p.git("add", "package*")
			p.git("commit", "-qm", "packages")
			r := p.execute(0, "ralph", creates+"; [ $RALPLAN_TASK != 2 ] || echo left-pad >package.json", flags...)
			p.wantSame("task 2", strings.Join(r.Tasks[1].Changed, " "), "f2.txt package-lock.json package.json")
			p.wantSame("the others", strings.Join(append(r.Tasks[0].Changed, r.Tasks[2].Changed...), " "), "f1.txt f3.txt")
			p.wantWithin(p.git("show", workBranch+":package-lock.json"), "left-pad")
		})
	}
}

func TestExecutionCommitsAListedFileThatACheckGenerates(t *testing.T) {
	task := listing(fileTask(1), plan.CreateFile, "gen/copy.txt")
	task.Criteria[0].Run = "mkdir -p gen && touch gen/cache && cp f1.txt gen/copy.txt"
	p := newProject(t, workDraft(task))
	p.execute(0, "ralph", creates)
	p.wantBranch(1, "f1.txt gen/copy.txt")
}

func TestExecutionPassesNoTaskWhoseListedFileWouldBeLost(t *testing.T) {
	draft := workDraft(listing(fileTask(1), plan.CreateFile, "app/lib/util.py", "web/index.js", ".env"))
	draft.Verification.Setup = "touch .env"
	p := newProject(t, draft)
	p.write(".git/info/exclude", "lib/\n.env\n")
	r := p.execute(0, "ralph", `if grep -q 'would be lost' $NOTES/brief1; then echo '!lib/' >.gitignore; rm -rf web/.git
		else `+creates+`; mkdir -p app/lib; git init -q web; touch app/lib/util.py app/lib/more.py web/index.js; fi`)
	p.wantTasks(r, "done done/2")
	p.wantWithin(p.note("brief1"), "another repository: web/index.js, app/lib/util.py. ")
	p.wantBranch(1, ".gitignore app/lib/more.py app/lib/util.py f1.txt web/index.js")
}

func TestExecutionPassesNoCrashedWorkerOnChecksThatPassedAlready(t *testing.T) {
	t.Run("after an edit", func(t *testing.T) {
		p := newProject(t, workDraft(fileTask(1)))
		p.execute(0, "ralph", creates)
		p.draft.Tasks[0].Work = "Put two words in the file."
		p.approveDraft()
		p.wantTasks(p.execute(1, "ralph", "exit 9"), "failed failed/3")
	})
	t.Run("in a second run with --here", func(t *testing.T) {
		task := fileTask(1)
		task.Criteria[0].Run = "test -f base.txt"
		p := newProject(t, workDraft(task))
		for range 2 {
			p.wantTasks(p.execute(1, "ralph", "echo half >f1.txt; exit 9", "--here"), "failed failed/3")
		}
	})
}

func TestExecutionWaitsForARebase(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1), fileTask(2)))
	p.write("mine.txt", "mine")
	p.git("add", "mine.txt")
	p.git("commit", "-qm", "mine")
	p.run("git", "rebase", "--exec", "false", "HEAD^").wantExit(1)
	p.ralplan(executeArgs("ralph", creates)...).wantExit(1).wantOutput("a rebase is in progress")
	p.git("rebase", "--abort")
	p.wantSame("calls and branches", p.note("calls")+p.git("branch"), "* main")

	p.execute(1, "ralph", `[ $RALPLAN_TASK = 2 ] || `+creates)
	p.git("worktree", "add", "-q", p.notes+"/linked", workBranch)
	p.run("git", "-C", p.notes+"/linked", "rebase", "--exec", "false", "main").wantExit(1)
	p.ralplan(executeArgs("ralph", creates)...).wantExit(1).wantOutput(workBranch + " is being rebased")
}

func TestExecutionHereLeavesAMergeInProgressAlone(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1)))
	p.execute(1, "ralph", "echo half >f1.txt", "--here")
	p.git("switch", "-q", "main")
	p.write("later.txt", "mine")
	p.git("add", "later.txt")
	p.git("commit", "-qm", "later")
	p.git("switch", "-q", workBranch)
	p.git("merge", "--no-ff", "--no-commit", "main")
	before := p.checkout()
	p.ralplan(executeArgs("ralph", creates, "--here")...).wantExit(1).wantOutput("a merge is in progress")
	p.wantSame("checkout", p.checkout(), before)
}

func TestExecutionGoesOnAfterItsFinishedTasksAreMerged(t *testing.T) {
	p := newProject(t, workDraft(listing(fileTask(1), plan.EditFile, "base.txt"), fileTask(2)))
	p.execute(1, "ralph", `if [ $RALPLAN_TASK = 1 ]; then echo first >base.txt; `+creates+`; else echo half >f2.txt; fi`)
	p.git("merge", "-q", "--no-ff", "--no-edit", workBranch)
	p.git("branch", "-d", workBranch)
	p.execute(0, "ralph", "echo done >>f2.txt")
	p.wantSame("the work", p.git("show", workBranch+":f2.txt"), "half done")

	// A branch that was not merged takes its unfinished work with it.
	p.git("branch", "-D", workBranch)
	p.execute(1, "ralph", "echo half >f2.txt")
	p.git("branch", "-D", workBranch)
	p.execute(0, "ralph", "echo done >>f2.txt")
	p.wantSame("the work", p.git("show", workBranch+":f2.txt"), "done")
}

func TestExecutionKeepsUnfinishedWorkInATreeWhenSetupFails(t *testing.T) {
	draft := workDraft(fileTask(1))
	draft.Verification.Setup = "test ! -f $NOTES/offline"
	p := newProject(t, draft)
	p.execute(1, "ralph", "echo half >f1.txt")
	p.write(p.notes+"/offline", "")
	r := p.execute(1, "ralph", creates)
	p.wantTasks(r, "failed failed/0")
	p.wantSame("kept work", p.read(r.Tasks[0].WorkTree+"/f1.txt"), "half")

	p.git("gc", "-q", "--prune=now")
	must(t, os.Remove(p.notes+"/offline"))
	p.execute(0, "ralph", "echo done >>f1.txt")
	p.wantSame("the work", p.git("show", workBranch+":f1.txt"), "half done")
}

func TestExecutionNeverPointsTheUsersPythonAtAWorkTree(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1)))
	p.write(p.bin+"/pip", "true")
	must(t, os.Chmod(p.bin+"/pip", 0o755))
	for setup, exit := range map[string]int{
		"pip install -q -e '.[dev]'": 1, "python3 -m pip install --editable .": 1, "python setup.py -q develop": 1,
		"pip install -r requirements.txt && set -e": 0, "PATH=.venv/bin:$PATH; pip install -e .": 0,
	} {
		p.draft.Verification.Setup = setup
		p.approveDraft()
		if ran := p.ralplan(executeArgs("ralph", creates)...).wantExit(exit); exit != 0 {
			ran.wantOutput("your own Python environment", "--here")
		}
	}
	p.draft.Verification.Setup = "pip install -e ."
	p.approveDraft()
	p.execute(0, "ralph", creates, "--here")
}
