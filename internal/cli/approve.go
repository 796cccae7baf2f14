package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"ralplan/internal/approval"
	"ralplan/internal/plan"
	"ralplan/internal/tui"
)

func newApprove(a *app) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "approve [PLAN]",
		Short: "Say yes to a plan",
		Long: `Show what is at stake and the commands that execution will run, and ask. The
approval holds for this text in this checkout, and any edit voids it. A plan
with checker errors cannot be approved. Nothing runs until ralplan ralph or
team.`,
		Example: "  ralplan approve\n  ralplan approve retry-failed-payments --yes",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := a.planPath(args, plan.Pending)
			if err != nil {
				return err
			}
			st, err := a.standing(cmd.Context(), path)
			if err != nil {
				return err
			}
			if err := st.Refusal(); err != nil {
				return refusalError{err}
			}
			if !yes && !a.atTerminal() {
				return errors.New("approval is a person's act, and needs a terminal; run it in one, or add --yes if you have read the plan")
			}
			if !yes || !a.json {
				tui.PrintDossier(a.stderr, st)
			}
			if !yes {
				if err := a.confirm(cmd.Context(), st); err != nil {
					return err
				}
			}
			if err := a.approve(st); err != nil {
				return err
			}
			return a.printDecision(st, plan.Approved)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func (a *app) confirm(ctx context.Context, st tui.Standing) error {
	yes, err := tui.NewPrompter(a.stdin, a.stderr).Confirm(ctx, "Approve this plan?")
	switch {
	case err != nil:
		return undecided(st, err)
	case !yes:
		return errors.Join(a.printDecision(st, st.Status), errNo)
	}
	return nil
}

func undecided(st tui.Standing, cause error) error {
	return fmt.Errorf("%w; the plan is still %s, and `ralplan approve %s` asks again", cause, st.Status, quoted(st.Name))
}

// approve records a yes to the text that was shown.
func (a *app) approve(st tui.Standing) error {
	ledger, err := a.ledger()
	if err != nil {
		return err
	}
	if err = ledger.Approve(st.Path, st.Digest); errors.Is(err, approval.ErrChanged) {
		return refusalError{err}
	}
	return err
}

func (a *app) printDecision(st tui.Standing, status plan.Status) error {
	st.Status = status
	return a.printStatus(newPlanResult(st))
}

func (a *app) printStatus(value planResult) error {
	return result(a, value, func(w io.Writer) { tui.PrintDecision(w, value.Status, value.Plan, value.Next) })
}
