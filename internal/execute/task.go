package execute

import (
	"cmp"
	"context"
	"fmt"

	"ralplan/internal/agent"
	"ralplan/internal/plan"
	"ralplan/internal/worktree"
)

// maxFailures is the circuit breaker: after three there is no fourth try.
const maxFailures = 3

// task is a task of the plan in this run. While it runs, its record belongs to
// its own goroutine; its status always belongs to the scheduler.
type task struct {
	*Execution
	planned plan.Task
	record
	status Status
	kept   bool // finished by an earlier run
	// announced are the files of its commits, for other tasks to read under mu.
	announced []string

	tree *worktree.Tree
	// prepared is what the tree held when Setup last ran in it; "" asks for Setup again.
	prepared string
	// inherited means that the tree holds the work of an earlier run.
	inherited bool
}

// run ends with the task finished, or failed for good, unless there is an error.
func (t *task) run(ctx context.Context) error {
	if err := t.open(ctx); err != nil {
		return err
	}
	if t.onlyChecksEdited() && t.Attempts == 0 {
		t.Worked = true // its commit may pass them as it is
	}
	for len(t.Failures) < maxFailures {
		if !t.Worked {
			if err := t.work(ctx); err != nil {
				return err
			}
		}
		if err := t.judge(ctx); err != nil {
			return err
		}
		if t.finished() {
			return t.close()
		}
	}
	return t.diagnose(ctx)
}

func (r *record) onlyChecksEdited() bool {
	return len(r.Landings) > 0 && r.Landings[len(r.Landings)-1].Spec.Work == r.Spec.Work
}

// work gives the tree to a fresh worker.
func (t *task) work(ctx context.Context) error {
	phase := "working"
	if t.Attempts > 0 {
		phase = fmt.Sprintf("working, attempt %d", t.Attempts+1)
	}
	step := t.step(Running, phase)
	t.tell(step)
	parting, err := t.Worker.work(ctx, assignment{
		task: t.ID, timeout: t.WorkTimeout, cache: t.folder.cache(),
		Job: agent.Job{Dir: t.tree.Dir, Brief: t.brief(), Env: t.environment(), Spent: t.spend, Activity: func(activity string) {
			t.mu.Lock()
			defer t.mu.Unlock()
			t.Watcher.Activity(step, activity)
		}},
	})
	if t.Here {
		err = cmp.Or(err, t.reclaimCheckout(context.WithoutCancel(ctx)))
	}
	if err == nil {
		parting.Words = t.redact(parting.Words)
		t.Attempts, t.Worked, t.Parting = t.Attempts+1, true, parting
	}
	return cmp.Or(err, t.save())
}

// fail sends the work back, with the reason.
func (t *task) fail(f Failure) error {
	if t.Attempts > 0 {
		t.Failures = append(t.Failures, f)
	}
	t.Worked = false
	t.tell(t.step(Running, f.Headline()))
	return t.save()
}

func (t *task) save() error {
	if t.progress.Checkout != nil && t.Here {
		if err := t.Execution.save(); err != nil {
			return err
		}
	}
	return saveJSON(t.folder.record(t.Key), t.record)
}

func (t *task) step(status Status, phase string) Step {
	return Step{Name: fmt.Sprintf("Task %d", t.ID), Title: t.planned.Title, Status: status, Phase: phase}
}

// claim keeps the plan, and the rest of .omc/ unless the task names it, out of the task's commit.
func (t *task) claim(path string) worktree.Claim {
	switch {
	case names(t.Files, path) && path != t.name():
		return worktree.Named
	case t.ours(path):
		return worktree.Never
	}
	return worktree.UnlessLeftover
}
