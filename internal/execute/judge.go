package execute

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ralplan/internal/approval"
	"ralplan/internal/text"
)

// judge lands the work or sends it back. What the worker said plays no part.
func (t *task) judge(ctx context.Context) error {
	if !t.tree.Exists() {
		return fmt.Errorf("the work tree of task %d was removed while its worker ran; run this again for a new one", t.ID)
	}
	if marked := t.tree.Marked(t.Conflicts); len(marked) > 0 {
		return t.fail(Failure{Reason: "Conflict markers are left in " + listed(marked) + "."})
	}
	t.Conflicts = nil
	if !t.landing.TryLock() {
		t.tell(t.step(Running, "waiting to be checked"))
		t.landing.Lock()
	}
	defer t.landing.Unlock()

	work, err := t.catchUp(ctx)
	if err != nil || len(t.Conflicts) > 0 {
		return err
	}
	changed, err := t.clone.Changed(ctx, t.tree.Base, work)
	if err != nil {
		return err
	}
	switch {
	case len(changed) == 0 && len(t.Landings) == 0:
		return t.fail(t.Parting.failure("The worker changed nothing that git would commit."))
	case t.Parting.Fault != "" && len(commandsOf(t.planned.Criteria)) == len(t.PassedBefore):
		return t.fail(t.Parting.failure("No check could show that its work is complete."))
	}
	var failure *Failure
	if err := t.sealed(ctx, work, func() (err error) {
		failure, err = t.verify(ctx, work)
		return err
	}); err != nil {
		return err
	}
	if failure != nil {
		return t.fail(*failure)
	}
	return t.land(ctx, work, changed)
}

// catchUp returns the work, moved on top of what other tasks have landed meanwhile.
func (t *task) catchUp(ctx context.Context) (string, error) {
	tip, err := t.tip(ctx)
	if err != nil {
		return "", err
	}
	if t.Here {
		t.tree.Base = tip
	}
	work, err := t.tree.Capture(ctx, t.claim)
	if err != nil || tip == t.tree.Base {
		return work, err
	}
	if err := t.carry(ctx, t.tree.Base, work); err != nil {
		return "", err
	}
	if err := t.replay(ctx, tip); err != nil {
		return "", err
	}
	return t.tree.Capture(ctx, t.claim)
}

// verify runs the task's checks, after Setup if what it installs has changed.
func (t *task) verify(ctx context.Context, work string) (*Failure, error) {
	t.tell(t.step(Running, "checking"))
	since, err := t.clone.Changed(ctx, cmp.Or(t.prepared, work), work)
	if err != nil {
		return nil, err
	}
	var setup *Failure
	if t.prepared == "" || slices.ContainsFunc(since, isManifest) {
		// A Setup need not bear being run twice, so its failure counts only beside a check's.
		if setup, err = t.setUp(ctx, t.tree.Dir); err != nil {
			return nil, err
		} else if setup == nil {
			t.prepared = work
		}
	}
	for _, command := range commandsOf(t.planned.Criteria) {
		failure, err := t.command(ctx, t.tree.Dir, "A check", command)
		if failure != nil && setup != nil {
			failure.Output += "\n\nBefore that: " + setup.String()
		}
		if failure != nil || err != nil {
			return failure, err
		}
	}
	return nil, nil
}

// land puts the work on the branch as one commit.
func (t *task) land(ctx context.Context, work string, changed []string) error {
	if len(changed) == 0 {
		last := &t.Landings[len(t.Landings)-1]
		if last.Spec.Work != t.Spec.Work {
			t.warn(fmt.Sprintf("Task %d was edited after it had finished, and its worker found nothing more to change.", t.ID))
		}
		last.Spec = t.Spec
		return t.save()
	}
	if !t.Here {
		if err := t.branchIsFree(ctx); err != nil {
			return err
		}
	}
	mark := fmt.Sprintf("%d %s", t.ID, token())
	commit, err := t.clone.Commit(ctx, t.tree.Base, work, t.message(mark))
	if err != nil {
		return err
	}
	t.Landings = append(t.Landings, landed{Mark: mark, Spec: t.Spec, Changed: changed, commit: commit})
	if err = t.save(); err == nil {
		err = t.branch.Move(ctx, t.tree.Base, commit)
	}
	if err != nil {
		t.Landings = t.Landings[:len(t.Landings)-1]
		return err
	}
	t.announce(changed)
	if t.Here {
		t.tree.Base = commit
		return t.syncCheckout(ctx)
	}
	return nil
}

func (t *task) message(mark string) string {
	return text.Printable(fmt.Sprintf("%s\n\nTask %d of the plan \"%s\".\n\n%s: %s", text.Line(t.planned.Title), t.ID,
		strings.TrimSpace(t.plan.Draft.Title), approval.TaskTrailer, mark))
}
