package e2e

import (
	"os"
	"strings"
	"testing"

	"ralplan/internal/consensus"
	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
	"ralplan/internal/plan"
)

func TestExecutionLeavesOneCommitATaskAndTheCheckoutAlone(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1, 2), fileTask(2), fileTask(3, 1)))
	p.write("staged.txt", "mine")
	p.git("add", "staged.txt")
	p.write("untracked.txt", "mine")
	p.git("branch", "ralplan/work-2")
	before := p.checkout()

	p.ralplan(executeArgs("ralph", creates)...).wantExit(0).wantOutput("Task 2 (Write f2.txt): working\n", "Done: 3 of 3 tasks", "git diff ", "git merge "+workBranch)
	p.wantBranch(3, "f1.txt f2.txt f3.txt")
	p.wantSame("subjects", p.git("log", "--reverse", "--format=%s", "main.."+workBranch), "Write f2.txt Write f1.txt Write f3.txt")
	p.wantSame("checkout", p.checkout(), before)
	p.wantWithin(p.note("brief3"), "Each file holds 1 word.", "A capital letter.", "### Task 3", "grep -q done f3.txt", "mind the line end", "Task 1 (done), Write f1.txt: f1.txt")
	p.wantWithin(p.note("brief2"), "Task 3 (to come), Write f3.txt: f3.txt", "grep -q first base.txt")
	if brief := p.note("brief3"); strings.Contains(brief, "a settled matter") || strings.Contains(brief, "### Task 1") {
		t.Errorf("the brief holds what is not the worker's:\n%s", brief)
	}

	p.wantTasks(p.execute(0, "team", creates), "done done/1 done/1 done/1")
	p.git("merge", "-q", workBranch)
	p.git("branch", "-d", workBranch)
	p.ralplan(executeArgs("ralph", creates)...).wantExit(0).wantOutput("already merged")
	p.wantSame("calls", p.note("calls"), "2 1 3")
}

func TestExecutionIsRefusedBeforeAnyWorkerStarts(t *testing.T) {
	edits := fileTask(1)
	edits.Files = append(edits.Files, plan.File{Action: plan.EditFile, Citation: plan.Citation{Path: "base.txt"}})
	for reason, spoil := range map[string]func(*project){
		"has changed since it was approved": func(p *project) { p.write(workPlan, strings.Replace(p.read(workPlan), "one word", "two words", 1)) },
		"was rejected":                      func(p *project) { p.ralplan("reject", workPlan).wantExit(0) },
		"whatever its status line says":     func(p *project) { p.setenv("XDG_STATE_HOME=" + p.notes) },
		"it has no tasks":                   func(p *project) { p.draft.Tasks = nil; p.writeDraft() },
		"is not a ralplan plan":             func(p *project) { p.write(workPlan, "# Do it\n") },
		"uncommitted changes:\n  base.txt":  func(p *project) { p.write("base.txt", p.read("base.txt")+"mine\n") },
		"uncommitted changes:\n  f1.txt":    func(p *project) { p.write("f1.txt", "mine") },
		"is gone:\n  ":                      func(p *project) { p.write("base.txt", "first line\nother\n"); p.commit() },
	} {
		t.Run(reason, func(t *testing.T) {
			p := newProject(t, workDraft(edits))
			spoil(p)
			p.ralplan(executeArgs("team", creates)...).wantExit(1).wantOutput(reason)
			p.wantSame("calls and branches", p.note("calls")+p.git("branch"), "* main")
		})
	}
}

func TestExecutionAnswersARequestWithTheGate(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1)))
	p.ralplan("ralph", "make", "it", "better").wantExit(1).wantOutput("too vague", "ralplan plan 'make it better'")
	got := decode[struct{ Verdict, Risk string }](p.ralplan("team", "--json", "결제 좀 개선해줘").wantExit(1))
	p.wantSame("verdict", got.Verdict+" "+got.Risk, "plan high")
	p.ralplan("ralph", "wrok.md").wantExit(2).wantOutput("did you mean work?")
	p.ralplan("ralph").wantExit(2).wantOutput("no worker is ready", "--worker")
	p.ralplan("ralph", "--worker", creates).wantExit(2).wantOutput("--no-review")
	p.ralplan("team", "--workers", "0").wantExit(2).wantOutput("--workers")
	p.wantSame("branches", p.git("branch"), "* main")
	p.wantTasks(p.execute(2, "ralph", "no-such-agent"), "stopped stopped/0")
}

func TestExecutionBelievesTheChecksAndNeverTheWorker(t *testing.T) {
	idle, learns, unprovable := fileTask(1), fileTask(3), fileTask(5)
	idle.Criteria[0].Run = "test -f base.txt"
	learns.Criteria[0].Run = "grep -q done f3.txt || { echo the word is missing; exit 4; }"
	unprovable.Criteria[0].Run = "test -f base.txt"
	p := newProject(t, workDraft(idle, fileTask(2, 1), learns, fileTask(4, 2, 3), unprovable))
	r := p.execute(1, "team", `case $RALPLAN_TASK in
		1) echo all done;;
		3) if grep -qx 'the word is missing' $NOTES/brief3; then echo done; else echo nope; fi >f3.txt;;
		5) echo half >f5.txt; exit 9;;
		esac`)
	p.wantTasks(r, "failed failed/3 blocked/0 done/2 blocked/0 failed/3")
	p.wantWithin(r.Tasks[0].Failure.Reason+r.Tasks[4].Failure.Reason, "changed nothing", "status 9")
	p.wantSame("last words", r.Tasks[0].Failure.Output, "all done")
	p.wantSame("kept work", p.read(r.Tasks[4].WorkTree+"/f5.txt"), "half")
	p.wantSame("files", p.git("diff", "--name-only", "main", workBranch), "f3.txt")
}

func TestExecutionReportsWhatItsChecksDoNotProve(t *testing.T) {
	task := fileTask(1)
	task.Criteria = append(task.Criteria, plan.Criterion{DoneWhen: "the base is there.", Run: "test -f base.txt"}, plan.Criterion{DoneWhen: "the word is spelt in lower case."})
	task.Files = append(task.Files, plan.File{Action: plan.EditFile, Citation: plan.Citation{Path: "base.txt"}})
	p := newProject(t, workDraft(task))
	p.ralplan(executeArgs("ralph", creates+"; echo x >stray.txt; echo x >Makefile")...).wantExit(0).wantOutput(
		"outside its list: Makefile, stray.txt", "what its checks prove: Makefile\n", "no change to: base.txt\n",
		"passed before the work began: test -f base.txt", "no command: the word is spelt in lower case.")
}

func TestExecutionKeepsSecretsFromChecksAndEndsThoseThatHang(t *testing.T) {
	spies, hangs := fileTask(1), fileTask(2)
	spies.Criteria[0].Run = "env >$NOTES/env; echo $SHARED_DSN; false"
	hangs.Criteria[0].Run = "test -f f2.txt && sleep 600"
	p := newProject(t, workDraft(spies))
	p.setenv("DATABASE_URL=production", "ANTHROPIC_API_KEY="+anthropicKey, "GOOGLE_TOKEN=secret", "GOPROXY=https://me:secret@example.com",
		"GOFLAGS=-mod=mod", "SHARED_DSN=staging-database", "RALPLAN_EXECUTE_ENV=NOTES,SHARED_DSN")
	r := p.execute(1, "ralph", creates)
	p.wantWithin(p.note("env"), "GOFLAGS=-mod=mod", "SHARED_DSN=staging-database", "HOME=")
	for _, secret := range []string{"production", anthropicKey, "secret"} {
		if strings.Contains(strings.ReplaceAll(p.note("env"), t.Name(), ""), secret) {
			t.Errorf("a check saw %s", secret)
		}
	}
	p.wantSame("output", r.Tasks[0].Failure.Output, "[$SHARED_DSN]")

	p.draft.Tasks = []plan.Task{hangs}
	p.approveDraft()
	p.wantWithin(p.execute(1, "ralph", creates, "--check-timeout", "50ms").Tasks[0].Failure.Reason, "was stopped after 50ms")
	p.wantWithin(p.execute(1, "ralph", "rm -f f2.txt; sleep 600", "--worker-timeout", "50ms", "--check-timeout", "50ms").Tasks[0].Failure.Reason, "was stopped after 50ms")
}

func TestExecutionCommitsOnlyTheWork(t *testing.T) {
	for _, flags := range [][]string{nil, {"--here"}} {
		t.Run(strings.Join(flags, ""), func(t *testing.T) {
			first := fileTask(1)
			first.Files = append(first.Files, plan.File{Action: plan.DeleteFile, Citation: plan.Citation{Path: "lock.txt"}})
			first.Criteria[0].Run = "test -f f1.txt && echo x >coverage.out && grep -q done f1.txt && test -f deps/lib"
			p := newProject(t, workDraft(fileTask(1)))
			p.write("lock.txt", "a")
			p.write("stamp.txt", "a")
			p.commit()
			p.draft.Tasks = []plan.Task{first, fileTask(2, 1)}
			p.draft.Verification.Setup = "mkdir -p deps && echo x >deps/lib && echo b >stamp.txt"
			p.approveDraft()
			for _, hook := range []string{"pre-commit", "post-checkout", "post-commit", "reference-transaction", "post-index-change"} {
				p.write(".git/hooks/"+hook, "#!/bin/sh\n[ -n \"$RALPLAN_TASK\" ] || echo "+hook+" >>"+p.notes+"/hooks\n")
				must(t, os.Chmod(p.path(".git/hooks/"+hook), 0o755))
			}
			p.write(p.home+"/.gitconfig", "[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n")

			r := p.execute(0, "ralph", `if [ -f f$RALPLAN_TASK.txt ]; then `+creates+`; else echo nope >f$RALPLAN_TASK.txt; fi
				rm -f lock.txt; echo y >deps/more; echo x >.omc/state.json; [ -f coverage.out ] && echo y >>coverage.out
				git add f*.txt .omc/state.json && git -c user.name=w -c user.email=w@example.com commit -qm mine --no-gpg-sign`, flags...)
			p.wantSame("hooks", p.note("hooks"), "")
			p.wantTasks(r, "done done/2 done/2")
			p.wantBranch(2, "f1.txt f2.txt lock.txt")
			p.wantSame("author", p.git("log", "-1", "--format=%an", workBranch), "ralplan")
		})
	}
}

func TestExecutionSurvivesAWorkerThatWrecksItsTree(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1), fileTask(2)))
	p.write(".git/info/exclude", "*.log\n")
	p.git("branch", "ralplan")
	before := p.checkout()
	r := p.execute(0, "ralph", creates+`; echo x >debug.log; git init -q nested; mkdir ro; touch ro/x.log; chmod 500 ro
		touch "$(git rev-parse --git-dir)/index.lock"; rm .git; echo x >'-ü *.txt'`)
	p.wantSame("files", p.git("-c", "core.quotePath=false", "diff", "--name-only", "main", r.Branch), "-ü *.txt f1.txt f2.txt")
	p.wantSame("branch", r.Branch, "ralplan-work")
	p.wantSame("checkout", p.checkout(), before)
}

func TestExecutionVerifiesTheCommitsAlone(t *testing.T) {
	draft := workDraft(fileTask(1))
	draft.Verification.Criteria[0].Run = "cat helper.log"
	p := newProject(t, draft)
	p.write(".git/info/exclude", "*.log\n")
	p.ralplan(executeArgs("ralph", creates+"; touch helper.log")...).wantExit(1).wantOutput("The verification failed", "cat helper.log", "execute.env", "ralplan revise "+workPlan)
	p.wantBranch(1, "f1.txt")
}

func TestExecutionRunsSetupAgainForANewDependency(t *testing.T) {
	task := fileTask(1)
	task.Files = append(task.Files, plan.File{Action: plan.CreateFile, Citation: plan.Citation{Path: "package.json"}})
	task.Criteria[0].Run = "grep -q left-pad installed"
	draft := workDraft(fileTask(2))
	draft.Verification.Setup = "cp package.json installed"
	p := newProject(t, draft)
	r := p.execute(1, "ralph", creates)
	p.wantTasks(r, "failed failed/0")
	p.wantWithin(r.Tasks[0].Failure.String(), "Setup exited with status 1", "package.json")

	p.draft.Tasks = []plan.Task{task, fileTask(2, 1)}
	p.approveDraft()
	p.wantTasks(p.execute(0, "ralph", creates+"; echo left-pad >package.json"), "done done/1 done/1")
	p.wantBranch(2, "f1.txt f2.txt package.json")
}

func TestExecutionHere(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1), fileTask(2), fileTask(3)))
	p.write("mine.txt", "mine")
	p.ralplan(executeArgs("ralph", creates, "--here")...).wantExit(1).wantOutput("clean checkout", "mine.txt")
	p.wantSame("branches", p.git("branch"), "* main")
	must(t, os.Remove(p.path("mine.txt")))
	p.git("add", workPlan)

	p.wantTasks(p.execute(1, "ralph", creates+"; [ $RALPLAN_TASK != 2 ] || echo half >f2.txt", "--here"), "failed done/1 failed/3 waiting/0")
	p.ralplan(executeArgs("ralph", creates)...).wantExit(1).wantOutput("was begun with --here")
	p.draft.Tasks[1].Work = "Put the word done in the file."
	p.approveDraft()
	p.git("add", workPlan)
	p.ralplan(executeArgs("ralph", creates, "--here")...).wantExit(0).wantOutput("git switch main && git merge " + workBranch)
	p.wantBranch(3, "f1.txt f2.txt f3.txt")
	p.wantSame("status", p.git("status", "--short", "--branch", "-uno"), "## "+workBranch+" A "+workPlan)
}

func TestExecutionNeverCommitsWhatWasIgnored(t *testing.T) {
	for _, flags := range [][]string{nil, {"--here"}} {
		t.Run(strings.Join(flags, ""), func(t *testing.T) {
			draft := workDraft(fileTask(1), fileTask(2))
			draft.Verification.Setup = "mkdir -p deps && touch deps/lib"
			p := newProject(t, draft)
			p.write(".gitignore", ".env\ndeps/\n")
			p.commit()
			p.write("config/.env", "mine")
			p.execute(0, "ralph", creates+"; echo '*.log' >.gitignore; mkdir -p config; echo x >config/new", flags...)
			p.wantBranch(2, ".gitignore config/new f1.txt f2.txt")
			p.git("switch", "-q", "main")
			p.wantSame("the user's file", p.read("config/.env"), "mine")
		})
	}
}

func TestExecutionHereLeadsBackToADetachedHead(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1)))
	p.git("switch", "-q", "--detach")
	p.git("tag", workBranch)
	next := decode[struct{ Next []struct{ Command string } }](p.ralplan(executeArgs("ralph", creates, "--here", "--json")...).wantExit(0)).Next
	for _, step := range next {
		p.run("sh", "-c", step.Command).wantExit(0).wantOutput("f1.txt")
	}
	p.wantSame("the merge", p.git("branch", "--show-current")+p.read("f1.txt"), "done")
}

func TestExecutionHereStopsWhenTheUserSwitchesBranches(t *testing.T) {
	task := fileTask(1)
	task.Criteria[0].Run = "test -f f1.txt && git switch -q main && false"
	p := newProject(t, workDraft(task))
	p.ralplan(executeArgs("ralph", creates, "--here")...).wantExit(1).wantOutput("left the branch " + workBranch)
	p.wantSame("calls", p.note("calls"), "1")
}

func TestExecutionKeepsAPlanFromTheUsersOwnServerThere(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	model := s.withModel(scenario.Script)
	s.ralplan(scenario.Task, "--backend", "compatible:local", "--base-url", model.URL+"/v1").wantExit(0)
	s.ralplan("approve", "--yes").wantExit(0)
	s.ralplan("team").wantExit(2).wantOutput("your backend is compatible", "--worker")

	planned := len(model.Exchanges())
	model.Play(modeltest.Steps(modeltest.Reply("advice", consensus.Advice{
		Summary: "Nothing was done.", Analysis: "The diff is empty.", FailedFixes: 3, Approach: &consensus.Approach{Why: "It was not tried."},
	})))
	s.ralplan("ralph", "--worker", "true").wantExit(1).wantOutput("Nothing was done.")
	for _, exchange := range model.Exchanges()[planned:] {
		if exchange.Model != "local" {
			t.Errorf("the code went to %s", exchange.Model)
		}
	}
}
