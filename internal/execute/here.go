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
		e.progress.Checkout, e.progress.Lent = nil, false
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
	if !e.progress.Lent {
		return nil
	}
	e.progress.Lent = false
	if !e.branch.IsCurrent(ctx) {
		return refuse("the checkout left the branch %s while a worker was in it; switch back to that branch, and run this again", e.branch.Name)
	}
	tip, err := e.branch.Tip(ctx)
	if err != nil || tip == e.progress.Checkout.Base {
		return err
	}
	return cmp.Or(e.branch.Move(ctx, tip, e.progress.Checkout.Base), e.syncCheckout(ctx))
}

// syncCheckout brings the user's index up to the branch, and leaves what they staged in .omc/.
func (e *Execution) syncCheckout(ctx context.Context) error {
	spared := []string{".omc"}
	if filepath.IsLocal(e.name()) {
		spared = append(spared, e.name())
	}
	return e.progress.Checkout.SyncIndex(ctx, spared...)
}
