package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"ralplan/internal/consensus"
	"ralplan/internal/planning"
)

func newAsk(a *app) *cobra.Command {
	var options loopOptions
	cmd := &cobra.Command{
		Use:   `ask architect|analyst "question"`,
		Short: "Ask the Architect a question, or the Analyst for a request's gaps",
		Long: `Put one question to one role. It reads the code and changes nothing, and its
citations are checked. Tell the Architect which fixes have failed: after three
it proposes no fourth, and asks whether the approach is wrong.`,
		Example: `  ralplan ask architect "why does TestCheckout fail only in CI?"
  ralplan ask analyst "let customers pause a subscription"`,
		ValidArgs: []string{"architect", "analyst"},
		Args:      arguments(2, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			job := consensus.Job("ask " + strings.ToLower(args[0]))
			if job != consensus.AskArchitect && job != consensus.AskAnalyst {
				return fmt.Errorf("%q takes no questions; ask architect or analyst", args[0])
			}
			question, err := a.argument(strings.Join(args[1:], " "))
			if err != nil {
				return err
			}
			return a.start(cmd, options, planning.Request{Job: job, Task: question})
		},
	}
	options.addContextFlag(cmd)
	addBackendFlags(cmd, "analyst", "architect")
	return cmd
}
