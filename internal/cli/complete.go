package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// completeFirstArgument teaches the shell what a command's usage line asks for.
func (a *app) completeFirstArgument(cmd *cobra.Command) {
	wantsPlan := strings.Contains(cmd.Use, "PLAN")
	if !wantsPlan && !strings.Contains(cmd.Use, "RUN") {
		return
	}
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		stored, err := a.store()
		if err != nil || len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		var names []string
		if wantsPlan {
			paths, _ := stored.Plans()
			names = planSlugs(paths)
		} else {
			names, _ = stored.Unfinished()
		}
		// Bash expands a candidate, and a cloned repository chooses these names.
		return slices.DeleteFunc(names, func(name string) bool { return quoted(name) != name }), cobra.ShellCompDirectiveDefault
	}
}
