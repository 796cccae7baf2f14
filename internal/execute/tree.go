package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ralplan/internal/worktree"
)

// open gives the task a prepared tree at the branch's tip. Work that an earlier
// run left moves into it: the old tree may have been stopped in any state.
func (t *task) open(ctx context.Context) (err error) {
	t.tell(t.step(Running, "preparing"))
	t.inherited = t.unfinished()
	if t.Here {
		t.tree = t.progress.Checkout
	} else if t.tree, err = t.freshTree(ctx); err != nil {
		return err
	}
	work := t.tree.Base
	if t.InCheckout {
		if work, err = t.tree.Capture(ctx, t.claim); err != nil {
			return err
		}
	}
	// Carried work goes back into a tree even if Setup fails, since git prunes a commit that nothing holds.
	unprepared := t.sealed(ctx, work, func() error { return t.prepare(ctx, work) })
	if unprepared != nil && (t.Carried == "" || !errors.Is(unprepared, errSetup)) {
		return unprepared
	}
	if !t.InCheckout {
		if err := t.tree.NoteIgnored(ctx); err != nil {
			return err
		}
	}
	if t.Here {
		t.InCheckout = true
		return t.save()
	}
	t.Tree = t.tree
	if t.Carried != "" {
		return cmp.Or(t.replay(ctx, t.tree.Base), unprepared)
	}
	return t.save()
}

func (t *task) freshTree(ctx context.Context) (*worktree.Tree, error) {
	if old := t.Tree; old != nil {
		if t.Carried == "" && old.Exists() {
			if err := old.Unseal(ctx); err != nil {
				return nil, err
			}
			if err := t.carry(ctx, old); err != nil {
				return nil, err
			}
		}
		t.Tree = nil
		if err := t.save(); err != nil {
			return nil, err
		}
		if err := t.clone.Remove(old.Dir); err != nil {
			return nil, err
		}
	}
	tip, err := t.tip(ctx)
	if err != nil {
		return nil, err
	}
	return t.treeAt(ctx, tip)
}

// treeAt returns a tree that holds the commit and nothing else.
func (e *Execution) treeAt(ctx context.Context, commit string) (*worktree.Tree, error) {
	select {
	case used := <-e.spare:
		// One that a worker has wrecked is left to the sweep.
		if tree, err := e.clone.Recycle(ctx, used, commit); err == nil {
			return tree, nil
		}
	default:
	}
	return e.clone.Add(ctx, e.folder.trees(), commit)
}

// prepare runs Setup, and then the task's checks, to learn which pass with no work done.
func (t *task) prepare(ctx context.Context, work string) error {
	if !t.Here || !t.checkoutPrepared {
		setup, err := t.setUp(ctx, t.tree.Dir)
		if err != nil {
			return err
		}
		// Setup may need the very manifest that this task is to write.
		if setup != nil && !slices.ContainsFunc(t.Files, isManifest) {
			t.Failures = append(t.Failures, *setup)
			return errSetup
		}
	}
	if t.prepared = work; t.Here {
		t.checkoutPrepared = true
	}
	if t.InCheckout { // the work has begun, and what was learnt before it stands
		return nil
	}
	if t.PassedBefore = nil; t.onlyChecksEdited() {
		return nil
	}
	checks, err := t.check(ctx, t.tree.Dir, t.planned.Criteria)
	for _, c := range checks {
		if c.Passed {
			t.PassedBefore = append(t.PassedBefore, c.Command)
		}
	}
	return err
}

// sealed runs the plan's commands, and keeps what they leave out of the work.
func (t *task) sealed(ctx context.Context, work string, commands func() error) error {
	t.tree.Sealed = work
	if err := t.save(); err != nil {
		return err
	}
	return cmp.Or(commands(), t.tree.Unseal(ctx), t.save(), t.stillOnBranch(ctx))
}

// carry keeps the work in a commit, while its tree is remade.
func (t *task) carry(ctx context.Context, tree *worktree.Tree) error {
	work, err := tree.Capture(ctx, t.claim)
	if err != nil {
		return err
	}
	if t.Carried, err = t.clone.Commit(ctx, tree.Base, work, t.planned.Title); err != nil {
		return err
	}
	return t.save()
}

// replay puts the carried work into the tree, on top of tip.
func (t *task) replay(ctx context.Context, tip string) error {
	conflicts, err := t.tree.Replay(ctx, t.Carried, tip)
	if err != nil {
		return err
	}
	if t.tree.LostLeftovers() {
		t.prepared = ""
	}
	if t.Carried = ""; len(conflicts) > 0 {
		t.Conflicts, t.Worked = conflicts, false
		t.tell(t.step(Running, "conflict in "+listed(conflicts)))
	}
	return t.save()
}

// close gives up the tree of a finished task.
func (t *task) close() error {
	t.Tree, t.InCheckout, t.Conflicts = nil, false, nil
	if err := t.save(); err != nil || t.Here {
		return err
	}
	t.spare <- t.tree
	return nil
}

func (e *Execution) tip(ctx context.Context) (string, error) {
	tip, err := e.branch.Tip(ctx)
	if err == nil && tip == "" {
		err = fmt.Errorf("the branch %s was deleted during the run; run this again for a new one", e.branch.Name)
	}
	return tip, err
}
