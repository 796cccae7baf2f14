package cli

import (
	"github.com/spf13/cobra"

	"ralplan/internal/plan"
)

func newReject(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "reject [PLAN]",
		Short:   "Say no to a plan, or withdraw its approval",
		Long:    "Mark a plan as rejected, so that it cannot be carried out. The file is kept, and\ncan still be revised or approved.",
		Example: "  ralplan reject retry-failed-payments",
		Args:    arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			path, err := a.planPath(args, plan.Pending)
			if err != nil {
				return err
			}
			if err := a.reject(path); err != nil {
				return err
			}
			return a.printStatus(planResult{Plan: relative(path), Status: plan.Rejected, Next: planSteps(path, plan.Rejected, false)})
		},
	}
}

func (a *app) reject(path string) error {
	ledger, err := a.ledger()
	if err != nil {
		return err
	}
	return ledger.Reject(path)
}
