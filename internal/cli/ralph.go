package cli

import "github.com/spf13/cobra"

func newRalph(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ralph [PLAN]",
		Short: "Carry out an approved plan, one task at a time",
		Long: `Give each task of an approved plan to a fresh worker, run the plan's checks,
and commit what passes to a new branch. Your checkout stays as it is, and
nothing is pushed. Run it again to go on after an interruption or an edit.`,
		Example: `  ralplan ralph retry-failed-payments
  ralplan ralph --here --worker codex
  ralplan ralph --no-review --worker ~/bin/my-agent`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.executeNamed(cmd, args, false) },
	}
	cmd.Flags().Bool("here", false, "work in this checkout, which must be clean")
	addExecutionFlags(cmd)
	// Scripts give ralph and team the same flags.
	cmd.Flags().String("workers", "", "")
	_ = cmd.Flags().MarkHidden("workers")
	return cmd
}
