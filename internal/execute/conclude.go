package execute

import (
	"cmp"
	"context"
	"slices"

	"ralplan/internal/consensus"
	"ralplan/internal/plan"
	"ralplan/internal/worktree"
)

// conclude verifies the merged result and has it reviewed, unless an earlier
// run has done so for the same commit and the same plan.
func (e *Execution) conclude(ctx context.Context) (Status, error) {
	tip, err := e.tip(ctx)
	if err != nil {
		return Stopped, err
	}
	end := &e.progress.Ending
	verified := end.Commit == tip && end.Digest == plan.Digest(e.text) && passed(end.Checks)
	if !verified {
		*end = ending{}
	}
	if !verified || e.Architect != nil && end.Review == nil {
		// A fresh tree shows that the commits alone suffice.
		tree := e.progress.Checkout
		if !e.Here {
			if tree, err = e.treeAt(ctx, tip); err != nil {
				return Stopped, err
			}
		}
		if !verified {
			if err := e.verifyResult(ctx, tree, tip); err != nil {
				return Stopped, err
			}
		}
		if e.Architect != nil && passed(end.Checks) {
			if err := e.reviewResult(ctx, tree, tip); err != nil {
				return Stopped, err
			}
		}
	}
	switch {
	case !passed(end.Checks):
		return Failed, nil
	case e.Architect != nil && objects(end.Review):
		return Objected, nil
	}
	return Done, nil
}

func (e *Execution) verifyResult(ctx context.Context, tree *worktree.Tree, tip string) error {
	e.tell(Step{Name: "Verification", Status: Running, Phase: "checking"})
	if e.Here {
		tree.Sealed = tip
	}
	if err := e.save(); err != nil {
		return err
	}
	checks, err := e.verification(ctx, tree.Dir)
	if err = cmp.Or(err, e.stillOnBranch(ctx)); err == nil {
		e.progress.Ending = ending{Commit: tip, Digest: plan.Digest(e.text), Checks: checks}
		status := map[bool]Status{true: Done, false: Failed}[passed(checks)]
		e.tell(Step{Name: "Verification", Status: status, Phase: string(status)})
	}
	return cmp.Or(err, tree.Unseal(ctx), e.save())
}

func (e *Execution) verification(ctx context.Context, dir string) ([]Check, error) {
	criteria := e.plan.Draft.Verification.Criteria
	if !e.checkoutPrepared && len(commandsOf(criteria)) > 0 {
		setup, err := e.setUp(ctx, dir)
		if err != nil {
			return nil, err
		} else if setup != nil && !e.Here {
			return []Check{{Command: setup.Command, Failure: setup}}, nil
		}
	}
	return e.check(ctx, dir, criteria)
}

func (e *Execution) reviewResult(ctx context.Context, tree *worktree.Tree, tip string) error {
	e.tell(Step{Name: "Review", Status: Running, Phase: "the Architect reads the diff"})
	advice, err := e.review(ctx, tree.Dir, tip)
	if err != nil {
		e.tell(Step{Name: "Review", Status: statusOf(ctx, err), Phase: "not finished"})
		return err
	}
	e.progress.Ending.Review = advice
	status := map[bool]Status{true: Objected, false: Done}[objects(advice)]
	e.tell(Step{Name: "Review", Status: status, Phase: string(status)})
	return e.save()
}

func passed(checks []Check) bool {
	return !slices.ContainsFunc(checks, func(c Check) bool { return !c.Passed })
}

func objects(review *consensus.Advice) bool {
	return review.Approach != nil && review.Approach.Wrong ||
		slices.ContainsFunc(review.Findings, func(f consensus.Raised) bool { return f.Severity.Blocks() })
}
