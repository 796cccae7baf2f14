package execute

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"ralplan/internal/worktree"
)

// enterCheckout puts the user's checkout on the branch, for a run with --here.
// Nothing in the checkout is ever reset or removed.
func (e *Execution) enterCheckout(ctx context.Context) error {
	if !e.branch.IsCurrent(ctx) {
		if err := e.branch.Switch(ctx); err != nil {
			return err
		}
		e.progress.Checkout = nil
	}
	if e.progress.Checkout == nil {
		e.progress.Checkout = e.clone.Checkout("")
	}
	checkout := e.progress.Checkout
	if err := cmp.Or(checkout.Unseal(ctx), e.reclaimCheckout(ctx)); err != nil {
		return err
	}
	var err error
	if checkout.Base, err = e.branch.Tip(ctx); err != nil {
		return err
	}
	if !slices.ContainsFunc(e.tasks, func(t *task) bool { return t.InCheckout }) {
		work, err := checkout.Capture(ctx, func(string) worktree.Claim { return worktree.UnlessLeftover })
		if err != nil {
			return err
		}
		changed, err := e.clone.Changed(ctx, checkout.Base, work)
		if err := cmp.Or(err, e.admitHere(changed)); err != nil {
			return err
		}
	}
	return cmp.Or(e.syncCheckout(ctx), e.save())
}

// reclaimCheckout takes a worker's own commits off the branch. Their changes stay in the files.
func (e *Execution) reclaimCheckout(ctx context.Context) error {
	if err := e.stillOnBranch(ctx); err != nil {
		return err
	}
	if moved, err := e.branch.UndoWorker(ctx); err != nil || !moved {
		return err
	}
	return e.syncCheckout(ctx)
}

// stillOnBranch keeps workers and commits away from whatever else the user has checked out meanwhile.
func (e *Execution) stillOnBranch(ctx context.Context) error {
	if e.Here && !e.branch.IsCurrent(ctx) {
		return refuse("the checkout left the branch %s during the run; switch back to that branch, and run this again", e.branch.Name)
	}
	return nil
}

// syncCheckout brings the user's index up to the branch, and leaves what they staged in .omc/.
func (e *Execution) syncCheckout(ctx context.Context) error {
	spared := []string{".omc"}
	if filepath.IsLocal(e.name()) {
		spared = append(spared, e.name())
	}
	return e.progress.Checkout.SyncIndex(ctx, spared...)
}
