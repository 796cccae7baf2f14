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

	w, err := t.catchUp(ctx)
	if err != nil || len(t.Conflicts) > 0 {
		return err
	}
	lost, err := t.wouldLose(ctx, w)
	switch {
	case err != nil:
		return err
	case len(lost) > 0:
		return t.fail(Failure{Reason: "These files of the task would be lost, since git ignores them or they lie in another repository: " +
			listed(lost) + ". Let git see those that belong in this repository, and remove the others."})
	case len(w.changed) == 0 && len(t.Landings) == 0:
		return t.fail(t.Parting.failure("The worker changed nothing that git would commit."))
	case t.Parting.Fault != "" && !t.provable():
		return t.fail(t.Parting.failure("No check could show that its work is complete."))
	}
	failure, err := t.verify(ctx, w.tree)
	if err != nil {
		return err
	} else if failure != nil {
		return t.fail(*failure)
	}
	// The checks passed with what the commands generated, and a confined worker cannot update a lock file.
	locks := slices.ContainsFunc(w.changed, isManifest)
	adopted := t.tree.Adopt(func(path string) bool { return slices.Contains(t.Files, path) || locks && isLockFile(path) })
	if adopted || len(untouched(t.Files, w.changed)) > 0 { // a listed file may lie in a folder that they made
		if w, err = t.capture(ctx); err != nil {
			return err
		}
	}
	return t.land(ctx, w)
}

// snapshot is the work as a git tree, and the files in which that differs from its base.
type snapshot struct {
	tree    string
	changed []string
}

func (t *task) capture(ctx context.Context) (w snapshot, err error) {
	if w.tree, err = t.tree.Capture(ctx, t.claim); err == nil {
		w.changed, err = t.clone.Changed(ctx, t.tree.Base, w.tree)
	}
	return w, err
}

// wouldLose returns the listed files that the checks would see and the commit would lack.
func (t *task) wouldLose(ctx context.Context, w snapshot) ([]string, error) {
	if t.Here { // the checkout keeps them
		return nil, nil
	}
	return t.tree.Unseen(ctx, untouched(t.Files, w.changed))
}

// provable reports whether a check can tell finished work from none.
func (t *task) provable() bool {
	return slices.ContainsFunc(commandsOf(t.planned.Criteria), func(command string) bool { return !slices.Contains(t.PassedBefore, command) })
}

// catchUp returns the work, moved on top of what other tasks have landed meanwhile.
func (t *task) catchUp(ctx context.Context) (snapshot, error) {
	tip, err := t.tip(ctx)
	if err != nil {
		return snapshot{}, err
	}
	if t.Here {
		t.tree.Base = tip
	}
	if tip != t.tree.Base {
		if err := t.carry(ctx, t.tree); err != nil {
			return snapshot{}, err
		}
		if err := t.replay(ctx, tip); err != nil {
			return snapshot{}, err
		}
	}
	return t.capture(ctx)
}

// verify runs the task's checks up to the first that fails, after Setup if what it installs has changed.
func (t *task) verify(ctx context.Context, work string) (failure *Failure, err error) {
	t.tell(t.step(Running, "checking"))
	since, err := t.clone.Changed(ctx, cmp.Or(t.prepared, work), work)
	if err != nil {
		return nil, err
	}
	var setup *Failure
	err = t.sealed(ctx, work, func() (err error) {
		if t.prepared == "" || slices.ContainsFunc(since, isManifest) {
			if setup, err = t.setUp(ctx, t.tree.Dir); setup == nil {
				t.prepared = work
			}
		}
		for _, command := range commandsOf(t.planned.Criteria) {
			if failure == nil && err == nil {
				failure, err = t.command(ctx, t.tree.Dir, "A check", command)
			}
		}
		return err
	})
	// A Setup need not bear being run twice, so its failure counts only beside a check's.
	if failure != nil && setup != nil {
		failure.Output += "\n\nBefore that: " + setup.String()
	}
	return failure, err
}

// land puts the work on the branch as one commit.
func (t *task) land(ctx context.Context, w snapshot) error {
	if len(w.changed) == 0 {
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
	commit, err := t.clone.Commit(ctx, t.tree.Base, w.tree, t.message(mark))
	if err != nil {
		return err
	}
	t.Landings = append(t.Landings, landed{Mark: mark, Spec: t.Spec, Changed: w.changed, commit: commit})
	if err = t.save(); err == nil {
		err = t.branch.Move(ctx, t.tree.Base, commit)
	}
	if err != nil {
		t.Landings = t.Landings[:len(t.Landings)-1]
		return err
	}
	t.announce()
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
