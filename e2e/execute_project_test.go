package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ralplan/internal/execute"
	"ralplan/internal/plan"
)

const (
	workPlan   = ".omc/plans/work.md"
	workBranch = "ralplan/work"
	// creates is a worker that does a fileTask.
	creates = `echo done >f$RALPLAN_TASK.txt`
)

// project is a repository with an approved plan. $NOTES is a folder outside it,
// for workers and checks to write in.
type project struct {
	*sandbox
	notes string
	draft plan.Draft
}

// fileTask asks for the file fN.txt, holding "done".
func fileTask(id int, dependsOn ...int) plan.Task {
	file := fmt.Sprintf("f%d.txt", id)
	return plan.Task{
		ID: id, Title: "Write " + file, DependsOn: dependsOn,
		Files: []plan.File{{Action: plan.CreateFile, Citation: plan.Citation{Path: file}}},
		Work:  "Put one word in the file.", OnError: "a failed write leaves no file.",
		Criteria: []plan.Criterion{{DoneWhen: "the file holds the word.", Run: "grep -q done " + file}},
	}
}

func workDraft(tasks ...plan.Task) plan.Draft {
	return plan.Draft{
		Title: "Write the files", Breaks: "nothing.", Irreversible: "nothing.",
		Context:    "The only text is `base.txt:2` (`second line`).",
		Objectives: []string{"Each file holds 1 word."},
		Principles: []string{"Keep files small.", "Add no tool.", "Keep old text."},
		Drivers:    []string{"Size.", "Cost.", "Risk."},
		Options: []plan.Option{
			{Name: "A file a word", Chosen: true, Pros: []string{"no conflicts."}, Cons: []string{"many files."}},
			{Name: "One file", Pros: []string{"few files."}, Cons: []string{"conflicts."}},
		},
		MustHave: []string{"A final line end."}, MustNotHave: []string{"A capital letter."},
		Tasks:        tasks,
		Risks:        []plan.Risk{{Risk: "a full disk.", Mitigation: "each file has 5 bytes."}},
		Verification: plan.Verification{Criteria: []plan.Criterion{{DoneWhen: "the old text is there.", Run: "grep -q first base.txt"}}, Rollback: "revert the commits."},
		WhyChosen:    "it has no conflicts.", Consequences: "more files.", FollowUps: "none.",
	}
}

func newProject(tb testing.TB, draft plan.Draft) *project {
	tb.Helper()
	if t, ok := tb.(*testing.T); ok {
		t.Parallel()
	}
	return projectIn(newSandbox(tb), draft)
}

func projectIn(s *sandbox, draft plan.Draft) *project {
	s.t.Helper()
	p := &project{sandbox: s, notes: s.t.TempDir(), draft: draft}
	p.setenv("NOTES="+p.notes, "RALPLAN_EXECUTE_ENV=NOTES", "RALPLAN_CHECK_OFF=count")
	p.write("base.txt", "first line\nsecond line\nthird line\n")
	p.commit()
	p.approveDraft()
	return p
}

func (p *project) writeDraft() {
	header := plan.Header{Status: plan.Pending, Consensus: "reached in round 1 of 5", Mode: plan.Standard}
	p.write(workPlan, plan.Compose(header, p.draft.Render(), plan.Record{Findings: []plan.Outcome{
		{ID: "A1", Finding: "a settled matter", Severity: "major", Outcome: "fixed in round 1"},
		{ID: "A2", Finding: "a settled matter too", Severity: "major", Outcome: "closed by the Architect in round 1: the notes leave nothing open"},
		{ID: "C1", Finding: "mind the line end", Severity: "minor", Outcome: "note for the executor"},
	}}))
}

func (p *project) approveDraft() {
	p.t.Helper()
	p.writeDraft()
	p.ralplan("approve", "--yes", workPlan).wantExit(0)
}

// executeArgs runs the plan with a worker that first notes its task and its brief.
func executeArgs(command, worker string, flags ...string) []string {
	worker = `echo $RALPLAN_TASK >>$NOTES/calls; cat >$NOTES/brief$RALPLAN_TASK; ` + worker
	return append([]string{command, workPlan, "--no-review", "--worker", worker}, flags...)
}

func (p *project) execute(exit int, command, worker string, flags ...string) execute.Report {
	p.t.Helper()
	return decode[execute.Report](p.ralplan(executeArgs(command, worker, append(flags, "--json")...)...).wantExit(exit))
}

func (p *project) git(args ...string) string {
	p.t.Helper()
	return strings.TrimSpace(p.run("git", args...).wantExit(0).stdout)
}

func (p *project) note(name string) string {
	content, _ := os.ReadFile(filepath.Join(p.notes, name))
	return string(content)
}

func (p *project) wantSame(what, got, want string) {
	p.t.Helper()
	if got, want = strings.Join(strings.Fields(got), " "), strings.Join(strings.Fields(want), " "); got != want {
		p.t.Fatalf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func (p *project) wantWithin(whole string, pieces ...string) {
	p.t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(whole, piece) {
			p.t.Fatalf("no %q in:\n%s", piece, whole)
		}
	}
}

// wantTasks compares the run's status, and each task's with its attempts: "failed done/1 failed/3".
func (p *project) wantTasks(r execute.Report, want string) {
	p.t.Helper()
	got := string(r.Status)
	for _, t := range r.Tasks {
		got += fmt.Sprintf(" %s/%d", t.Status, t.Attempts)
	}
	p.wantSame("statuses", got, want)
}

// wantBranch compares the files that the branch changes and the number of its
// commits, and checks that no work tree is left.
func (p *project) wantBranch(commits int, files string) {
	p.t.Helper()
	p.wantSame("files", p.git("diff", "--name-only", "main..."+workBranch), files)
	p.wantSame("commits", p.git("rev-list", "--count", "main.."+workBranch), fmt.Sprint(commits))
	trees, _ := filepath.Glob(filepath.Join(p.home, ".local/state/ralplan/*/*/trees/*"))
	registered, _ := filepath.Glob(p.path(".git/worktrees/*"))
	p.wantSame("work trees", strings.Join(slices.Concat(trees, registered), " "), "")
}

// checkout is all that execution must leave alone: the files, the index, HEAD and the user's refs.
func (p *project) checkout() string {
	state := p.read(".git/index") + p.read(".git/HEAD") + p.read(".git/config") + p.git("for-each-ref", "refs/heads/main", "refs/stash", "refs/tags")
	must(p.t, filepath.WalkDir(p.dir, func(path string, entry fs.DirEntry, err error) error {
		if entry.Name() == ".git" {
			return fs.SkipDir
		} else if !entry.IsDir() {
			state += path + p.read(path)
		}
		return err
	}))
	return state
}
