//go:build unix

package e2e

import (
	"testing"

	"ralplan/internal/consensus"
	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
	"ralplan/internal/plan"
)

// stalls stands in for git, and holds the first call that has the words in stall-at until it is released.
const stalls = `#!/bin/sh
read words <%[1]s/stall-at && case " $* " in *" $words "*)
	: >%[1]s/stall-at; echo yes >%[1]s/stalled
	until [ -f %[1]s/released ]; do sleep 0.02; done;;
esac
exec %[2]s "$@"
`

func (p *project) interruptOnceStalled(args []string) *terminal {
	p.t.Helper()
	term := p.inTerminal(args...)
	term.until(func() bool { return p.note("stalled") != "" })
	return term.press(keyCtrlC).expect("^C")
}

func TestExecutionEndsOnCtrlCInAGitCommandAndResumes(t *testing.T) {
	t.Parallel()
	for command, calls := range map[string][]string{
		"team":  {"var", "status", "branch --show-current", "update-ref", "worktree add", "update-index", "commit-tree", "cherry-pick"},
		"ralph": {"switch", "reset", "read-tree", "log --walk-reflogs", "commit-tree"},
	} {
		for _, call := range calls {
			t.Run(command+" "+call, func(t *testing.T) {
				p := newProject(t, workDraft(fileTask(1), fileTask(2), fileTask(3, 1, 2)))
				worker, flags := meet+creates, []string(nil)
				if command == "ralph" {
					worker, flags = creates, []string{"--here"}
				}
				before := p.checkout()
				p.wrapGit(stalls)
				p.write(p.notes+"/stall-at", call+"\n")
				term := p.interruptOnceStalled(executeArgs(command, worker, flags...))
				p.write(p.notes+"/released", "")
				term.wantExit(130)

				r := p.execute(0, command, worker, flags...)
				p.wantSame("from", r.From, "main")
				p.wantBranch(3, "f1.txt f2.txt f3.txt")
				if command == "team" {
					p.wantSame("checkout", p.checkout(), before)
				} else {
					p.wantSame("status", p.git("status", "--short", "-uno"), "")
				}
			})
		}
	}
}

func TestExecutionEndsOnCtrlCInACheckoutThatHangs(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1)))
	p.write(".git/info/attributes", "base.txt filter=slow\n")
	p.git("config", "filter.slow.smudge", "echo yes >$NOTES/stalled; sleep 600")
	p.interruptOnceStalled(executeArgs("ralph", creates)).wantExit(130).wantOutput("Interrupted: 0 of 1")
	p.git("config", "filter.slow.smudge", "cat")
	p.execute(0, "ralph", creates)
	p.wantBranch(1, "f1.txt")
}

func TestInteractiveApproveAndRunWithTeam(t *testing.T) {
	t.Parallel()
	p := &project{sandbox: newShop(t), notes: t.TempDir()}
	p.withModel(func(request modeltest.Request) modeltest.Step {
		if request.Holds("Review this work against its plan") {
			return modeltest.Reply("advice", consensus.Advice{Summary: "It does what the plan says.", Analysis: "Each task has its test."})
		}
		return steered(request)
	})
	// Each worker adds the test that its check names. The first two wait for each other.
	p.setenv("NOTES="+p.notes, "GOFLAGS=-trimpath -vet=off", `RALPLAN_EXECUTE_WORKER=cat >$NOTES/brief$RALPLAN_TASK; `+meet+`
		name=$(sed -n 's/.*--- PASS: \([A-Za-z]*\).*/\1/p' $NOTES/brief$RALPLAN_TASK)
		printf 'package pay\nimport "testing"\nfunc %s(*testing.T) {}\n' $name >pay/task${RALPLAN_TASK}_test.go`)

	const branch = "ralplan/retry-failed-payments"
	p.inTerminal(scenario.Task, "-i", "--backend", "anthropic").acceptUpToTheEnd().answer(askedFinal, keyDown+keyDown+keyEnter).
		expect("3 workers", "Verification: done", "Done: 3 of 3 tasks", "It does what the plan says.", "git merge "+branch).wantExit(0)
	p.wantStatus(plan.Approved)
	p.wantSame("files", p.git("diff", "--name-only", "main", branch), "pay/task1_test.go pay/task2_test.go pay/task3_test.go")
	p.wantSame("the checkout", p.git("status", "--short", "--branch", "-uno"), "## main")
}
