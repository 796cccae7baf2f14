package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"ralplan/internal/host"
	"ralplan/internal/repo"
	"ralplan/internal/setup"
	"ralplan/internal/text"
)

type setupResult struct {
	Host     host.Host      `json:"host"`
	Scope    string         `json:"scope"`
	DryRun   bool           `json:"dry_run"`
	Changes  []setup.Change `json:"changes"`
	Problems []string       `json:"problems,omitempty"`

	removed bool
}

func newSetup(a *app) *cobra.Command {
	var user, dryRun, remove bool
	cmd := &cobra.Command{
		Use:   "setup claude|codex|cursor",
		Short: "Put ralplan inside Claude Code, Codex or Cursor",
		Long: `Add the skill, the MCP server and the hooks to a host's files, for this project
or for you. Every other entry stays as it is, and a second run changes nothing.
ralplan doctor checks the result.`,
		Example:   "  ralplan setup claude --user\n  ralplan setup cursor --dry-run\n  ralplan setup codex --remove",
		Args:      arguments(1, 1),
		ValidArgs: []string{string(host.Claude), string(host.Codex), string(host.Cursor)},
		RunE: func(_ *cobra.Command, args []string) error {
			h, err := host.Parse(args[0])
			if err != nil {
				return err
			}
			target := setup.Target{Host: h, Root: repo.FindRoot("."), User: user}
			list := target.Install
			if remove {
				list = target.Remove
			}
			report := setupResult{Host: h, Scope: target.Scope(), DryRun: dryRun, removed: remove}
			if report.Changes, err = list(); err != nil {
				return err
			}
			if !dryRun {
				if err := setup.Apply(report.Changes); err != nil {
					return err
				}
			}
			if !dryRun && !remove {
				report.Problems = target.Problems()
			}
			return result(a, report, report.show)
		},
	}
	cmd.Flags().BoolVar(&user, "user", false, "set it up for all your projects (default: for this one)")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "list the changes, and make none")
	cmd.Flags().BoolVar(&remove, "remove", false, "take ralplan out again")
	return cmd
}

func (r setupResult) show(w io.Writer) {
	for _, change := range r.Changes {
		path := change.Path
		if r.Scope == "project" {
			path = relative(path)
		}
		fmt.Fprintf(w, "%-6s  %s\n", change.Action, text.Printable(path))
	}
	if len(r.Changes) == 0 {
		fmt.Fprintf(w, "Nothing to change in the %s's files.\n", r.Scope)
	}
	for _, problem := range r.Problems {
		fmt.Fprintf(w, "To do: %s.\n", text.Printable(problem))
	}
	switch {
	case r.DryRun:
		fmt.Fprintln(w, "Nothing was written. Next: the same command without --dry-run.")
	case r.removed:
		fmt.Fprintf(w, "Next: restart %s. `ralplan doctor` shows where ralplan is still set up.\n", r.Host.Title())
	default:
		fmt.Fprintf(w, "Next: restart %s, allow ralplan if it asks, and type: %s \"the change that you have in mind\"\n", r.Host.Title(), r.Host.Skill())
	}
}
