package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ralplan/internal/plan"
)

// errSetup ends a run: a Setup that fails in one fresh tree fails in all.
var errSetup = errors.New("the plan's Setup failed")

// schedule runs the unfinished tasks. It returns Done if all are now finished.
func (e *Execution) schedule(ctx context.Context) (Status, error) {
	type outcome struct {
		task *task
		err  error
	}
	for _, t := range e.tasks {
		if t.kept {
			e.tell(t.step(Done, "done in an earlier run"))
		}
	}
	outcomes := make(chan outcome)
	var halt error
	running, withdrawn, open := 0, "", true
	for {
		withdrawn = cmp.Or(withdrawn, e.withdrawn())
		for open && withdrawn == "" && ctx.Err() == nil && running < e.Workers {
			t := next(e.tasks)
			if t == nil {
				break
			}
			t.status = Running
			running++
			go func() { outcomes <- outcome{t, t.run(ctx)} }()
		}
		if running == 0 {
			break
		}
		// Tasks that are under way go on to their end, whatever halts the others.
		o := <-outcomes
		running--
		broke := o.err != nil && !errors.Is(o.err, errSetup)
		if broke {
			open, halt = false, cmp.Or(halt, o.err)
		}
		switch t := o.task; {
		case t.finished():
			t.status = Done
			e.tell(t.step(Done, "done"))
		case broke:
			t.status = statusOf(ctx, o.err)
			e.tell(t.step(t.status, string(t.status)))
		default:
			// With --here the failed work stays in the one tree that there is.
			t.status, open = Failed, open && o.err == nil && !e.Here
			e.tell(t.step(Failed, "failed"))
			e.block(t)
		}
	}
	switch {
	case halt != nil || ctx.Err() != nil:
		return Stopped, cmp.Or(ctx.Err(), halt)
	case slices.ContainsFunc(e.tasks, func(t *task) bool { return t.status == Failed }):
		return Failed, nil
	case withdrawn != "":
		e.warn(withdrawn)
		return Withdrawn, nil
	}
	return Done, nil
}

// next returns a task that can start: its dependencies are done, and no running
// task names one of its files. Work that lies in the checkout comes first.
func next(tasks []*task) (first *task) {
	for _, t := range tasks {
		if t.status != Waiting {
			continue
		}
		if t.InCheckout {
			return t
		}
		if first == nil && !slices.ContainsFunc(tasks, t.waitsFor) {
			first = t
		}
	}
	return first
}

func (t *task) waitsFor(other *task) bool {
	return other.status != Done && slices.Contains(t.planned.DependsOn, other.ID) ||
		other.status == Running && overlap(t.Files, other.Files)
}

func (e *Execution) block(cause *task) {
	for _, t := range e.tasks {
		if t.status == Waiting && slices.Contains(t.planned.DependsOn, cause.ID) {
			t.status = Blocked
			e.tell(t.step(Blocked, fmt.Sprintf("needs task %d", cause.ID)))
			e.block(t)
		}
	}
}

// runnable says why tasks could never all finish. The checker's rules can be switched off; this cannot.
func runnable(tasks []plan.Task) error {
	if len(tasks) == 0 {
		return errors.New("it has no tasks")
	}
	ordered := slices.Concat(plan.Draft{Tasks: tasks}.Waves()...)
	absent := func(id int) bool { return !slices.ContainsFunc(ordered, func(t plan.Task) bool { return t.ID == id }) }
	for i, t := range tasks {
		if slices.ContainsFunc(tasks[:i], func(earlier plan.Task) bool { return earlier.ID == t.ID }) {
			return fmt.Errorf("two tasks have the number %d", t.ID)
		}
		if slices.ContainsFunc(t.DependsOn, absent) {
			return fmt.Errorf("task %d depends on a task that is missing or in a cycle", t.ID)
		}
	}
	return nil
}
