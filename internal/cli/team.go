package cli

import "github.com/spf13/cobra"

func newTeam(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "team [PLAN]",
		Short: "Carry out an approved plan, with tasks side by side",
		Long: `Like ralph, with several workers at once, each in a work tree of its own. A task
starts when its dependencies are done and no running task names one of its
files. A failed task stops only those that depend on it.`,
		Example: `  ralplan team retry-failed-payments
  ralplan team --workers 5 --worker claude:sonnet`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.executeNamed(cmd, args, true) },
	}
	cmd.Flags().String("workers", "", "run up to `N` tasks at once (default 3)")
	addExecutionFlags(cmd)
	return cmd
}
