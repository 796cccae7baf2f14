package e2e

import (
	"testing"
	"time"

	"ralplan/internal/plan"
)

// meet holds a worker until the first two have both started.
const meet = `until [ -f $NOTES/brief1 ] && [ -f $NOTES/brief2 ]; do sleep 0.02; done; `

// afterTaskOne holds task 2's worker until task 1 is on the branch.
const afterTaskOne = `until [ $RALPLAN_TASK != 2 ] || git cat-file -e ` + workBranch + `:f1.txt; do sleep 0.02; done; `

func TestTeamSendsAConflictBackToItsWorker(t *testing.T) {
	p := newProject(t, workDraft(fileTask(1), fileTask(2)))
	r := p.execute(0, "team", meet+afterTaskOne+creates+`
		if grep -q 'markers are left' $NOTES/brief$RALPLAN_TASK; then grep '^[0-9]' shared.txt >both; mv both shared.txt
		elif [ ! -f shared.txt ]; then echo $RALPLAN_TASK >shared.txt; fi`)
	p.wantTasks(r, "done done/1 done/3")
	p.wantWithin(p.note("brief2"), "A conflict to resolve", "shared.txt", "Failure 1 of")
	p.wantSame("the merge", p.git("show", workBranch+":shared.txt"), "1 2")
	p.wantBranch(2, "f1.txt f2.txt shared.txt")
}

func TestTeamChecksEachTaskAsItWillLand(t *testing.T) {
	second := fileTask(2)
	second.Criteria[0].Run = "test -f f2.txt && { test ! -f f1.txt || grep -q both f2.txt; }"
	p := newProject(t, workDraft(fileTask(1), second))
	r := p.execute(0, "team", meet+afterTaskOne+`if [ -f f1.txt ]; then echo both >f2.txt; else `+creates+`; fi`)
	p.wantTasks(r, "done done/1 done/2")
	p.wantBranch(2, "f1.txt f2.txt")
}

func TestTeamNeverRunsTwoTasksOnOneFile(t *testing.T) {
	tasks := []plan.Task{fileTask(1), fileTask(2), fileTask(3)}
	for i := range tasks {
		tasks[i].Files = append(tasks[i].Files, plan.File{Action: plan.EditFile, Citation: plan.Citation{Path: "base.txt"}})
	}
	p := newProject(t, workDraft(tasks...))
	p.wantTasks(p.execute(0, "team", creates+"; echo $RALPLAN_TASK >>base.txt"), "done done/1 done/1 done/1")
	p.wantWithin(p.git("show", workBranch+":base.txt"), "third line\n1\n2\n3")
}

// BenchmarkTeam reports team's time as a share of ralph's, for six independent tasks and three workers.
func BenchmarkTeam(b *testing.B) {
	for _, seconds := range []string{"1", "3"} {
		b.Run("sleep="+seconds, func(b *testing.B) {
			took := map[string]time.Duration{}
			for b.Loop() {
				for command, workers := range map[string]string{"ralph": "1", "team": "3"} {
					p := newProject(b, workDraft(fileTask(1), fileTask(2), fileTask(3), fileTask(4), fileTask(5), fileTask(6)))
					start := time.Now()
					p.execute(0, command, "sleep "+seconds+"; "+creates, "--workers", workers)
					took[command] += time.Since(start)
				}
			}
			b.ReportMetric(took["ralph"].Seconds()/float64(b.N), "ralph-s")
			b.ReportMetric(took["team"].Seconds()/float64(b.N), "team-s")
			b.ReportMetric(took["team"].Seconds()/took["ralph"].Seconds(), "team/ralph")
		})
	}
}
