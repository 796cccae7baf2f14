package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"ralplan/internal/consensus"
	"ralplan/internal/planning"
)

func newReview(a *app) *cobra.Command {
	var options loopOptions
	var revise bool
	cmd := &cobra.Command{
		Use:   "review [PLAN]",
		Short: "Give any plan one Architect and Critic review",
		Long: `Review a plan, whoever wrote it and in whatever format. It exits 0 if the Critic
approves and 1 if not. With --revise the plan goes through the full loop into a
new file. The original is never changed.`,
		Example: "  ralplan review docs/migration.md\n  ralplan review specs/042/tasks.md --revise",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := a.planPath(args)
			if err != nil {
				return err
			}
			if revise {
				return a.start(cmd, options, planning.Request{Task: "Keep its intent, and mend whatever is wrong with it.", Plan: path, KeepOriginal: true})
			}
			for _, name := range []string{"max-rounds", "interactive"} {
				if cmd.Flags().Changed(name) {
					return fmt.Errorf("--%s is for the full loop; add --revise, or drop it for one review", name)
				}
			}
			return a.start(cmd, options, planning.Request{Job: consensus.Reviewing, Plan: path})
		},
	}
	cmd.Flags().BoolVar(&revise, "revise", false, "take it through the full loop, into a new plan")
	options.addFlags(cmd)
	return cmd
}
