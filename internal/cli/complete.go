package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ralplan/internal/backend"
)

// completeSpec offers the backends, and leaves room for a colon and a model.
var completeSpec = cobra.FixedCompletions(backend.Kinds, cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace)

// completeFirstArgument teaches the shell what a command's usage line asks for.
// It offers files only where one can stand.
func (a *app) completeFirstArgument(cmd *cobra.Command) {
	if cmd.ValidArgs != nil {
		return
	}
	asksFor := func(word string) bool { return strings.Contains(cmd.Use, word) }
	files := cobra.ShellCompDirectiveNoFileComp
	if asksFor("PLAN") || asksFor("FILE") {
		files = cobra.ShellCompDirectiveDefault
	}
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		stored, err := a.store()
		var names []string
		switch {
		case err != nil || len(args) > 0:
		case asksFor("PLAN"):
			names = planSlugs(stored)
		case asksFor("RUN"):
			names, _ = stored.Unfinished()
		}
		// Bash expands a candidate, and a cloned repository chooses these names.
		return slices.DeleteFunc(names, func(name string) bool { return quoted(name) != name }), files
	}
}
