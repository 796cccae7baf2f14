package e2e

import (
	"os"
	"strings"
	"testing"
	"time"

	"ralplan/internal/plan"
	"ralplan/internal/sample"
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

func TestTeamLosesNoWorkToTheUsersGitSettings(t *testing.T) {
	for _, setting := range []string{"sparse-checkout set near", "sparse-checkout set --sparse-index near", "config core.ignoreStat true", "config core.splitIndex true"} {
		t.Run(setting, func(t *testing.T) {
			p := newProject(t, workDraft(fileTask(1), fileTask(2), fileTask(3, 1, 2)))
			for _, id := range []string{"1", "2", "3"} {
				p.write("far/old"+id, "old")
			}
			p.git("add", "far")
			p.git("commit", "-qm", "far")
			p.git(strings.Fields(setting)...)
			p.execute(0, "team", meet+afterTaskOne+creates+"; mkdir -p far; echo x >far/old$RALPLAN_TASK; echo x >far/new$RALPLAN_TASK")
			p.wantBranch(3, "f1.txt f2.txt f3.txt far/new1 far/new2 far/new3 far/old1 far/old2 far/old3")
		})
	}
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

// BenchmarkOverhead times ralph with a worker and checks that take no time: a
// run of one task, and each further task.
func BenchmarkOverhead(b *testing.B) {
	for name, fill := range map[string]func(*sandbox) error{
		"sample": func(s *sandbox) error { return sample.Write(s.dir) },
		"goroot": func(s *sandbox) error {
			return os.CopyFS(s.dir, os.DirFS(strings.TrimSpace(s.run("go", "env", "GOROOT").stdout)))
		},
	} {
		b.Run(name, func(b *testing.B) {
			s := newSandbox(b)
			must(b, fill(s))
			s.write(s.home+"/.config/git/config", "[gc]\nauto = 0\n")
			p := projectIn(s, workDraft(fileTask(1)))
			run := func(tasks ...plan.Task) time.Duration {
				p.draft.Tasks = tasks
				p.approveDraft()
				start := time.Now()
				branch := p.execute(0, "ralph", creates).Branch
				defer p.git("branch", "-D", branch)
				return time.Since(start)
			}
			var one, six time.Duration
			for b.Loop() {
				one += run(fileTask(1))
				six += run(fileTask(1), fileTask(2), fileTask(3), fileTask(4), fileTask(5), fileTask(6))
			}
			b.ReportMetric(one.Seconds()/float64(b.N), "first-s")
			b.ReportMetric((six-one).Seconds()/5/float64(b.N), "further-s")
		})
	}
}
