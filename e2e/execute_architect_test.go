package e2e

import (
	"strings"
	"testing"

	"ralplan/internal/consensus"
	"ralplan/internal/execute"
	"ralplan/internal/modeltest"
)

func (p *project) reviewed(worker string, flags ...string) outcome {
	p.t.Helper()
	return p.ralplan(append([]string{"ralph", "--backend", "anthropic", "--worker", "echo $RALPLAN_TASK >>$NOTES/calls; " + worker}, flags...)...)
}

func advises(advice consensus.Advice) modeltest.Script {
	advice.Analysis = "The files are short."
	return modeltest.Steps(modeltest.Use(modeltest.Tool("read", "path", "f1.txt")), modeltest.Reply("advice", advice))
}

func TestThreeFailuresGoToTheArchitect(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1), fileTask(2, 1)))
	model := p.withModel(advises(consensus.Advice{
		Summary: "The worker's word differs.", FailedFixes: 3, Approach: &consensus.Approach{Wrong: true, Why: "One file would do."},
	}))
	p.reviewed("echo wrong-word >f1.txt").wantExit(1).wantOutput(
		"The approach is wrong: One file would do.", "ralplan revise "+workPlan+` "Task 1 failed. The worker's word differs."`, "blocked")
	p.wantSame("calls", p.note("calls"), "1 1 1")
	asked := model.Exchanges()
	p.wantWithin(asked[0].Prompt, "Failure 3", "grep -q done f1.txt", "+wrong-word")
	p.wantWithin(asked[1].Results[0].Text, "wrong-word")
}

func TestTheArchitectReviewsABoundedDiffWithNoSecrets(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1)))
	model := p.withModel(modeltest.Steps(modeltest.Fail(modeltest.UsageLimit)))
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	p.write(p.notes+"/big", strings.Repeat("a generated line\n", 50_000))
	worker := creates + "; echo " + token + " >>f1.txt; echo PASSWORD=in-a-key-file >.env; cp $NOTES/big ."
	p.wantTasks(decode[execute.Report](p.reviewed(worker, "--json").wantExit(3)), "paused done/1")

	model.Play(advises(consensus.Advice{Summary: "It strays.", Findings: []consensus.Raised{
		{Place: "Task 1", Severity: consensus.Major, Problem: "A generated file was added.", Fix: "Remove it."},
	}}))
	p.reviewed(worker).wantExit(1).wantOutput("the Architect objects", "A generated file was added.", "ralplan revise")
	asked := model.Exchanges()
	last := asked[len(asked)-1]
	p.wantWithin(last.Prompt, "+done", "too large or secret to show: .env, big", "outside its list: .env, big")
	if last.Holds(token) || last.Holds("in-a-key-file") || len(last.Body) > 100<<10 {
		t.Errorf("the Architect was sent a secret, or too much: %d bytes", len(last.Body))
	}

	p.reviewed(worker).wantExit(1)
	if len(model.Exchanges()) != len(asked) {
		t.Error("the same diff was reviewed twice")
	}
	p.reviewed(worker, "--no-review").wantExit(0)
	p.wantSame("calls", p.note("calls"), "1")
}
