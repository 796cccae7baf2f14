package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"ralplan/internal/evidence"
	"ralplan/internal/text"
)

type contextResult struct {
	Files []evidence.File `json:"files"`
	// Map stands in for the files where none matches.
	Map string `json:"map,omitempty"`
}

func newContext(a *app) *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   `context "task"`,
		Short: "Show the files that matter most to a task",
		Long: `Ranks the repository's files for a task, as ralplan does before the first turn of
a run. It uses no model and keeps no index. File names, identifiers and stack
traces in the task help most. Where nothing matches, it shows a map instead.`,
		Example: `  ralplan context "add retry for failed payments"
  ralplan context --limit 3 --json - < crash.log`,
		RunE: func(cmd *cobra.Command, args []string) error {
			task, err := a.argument(strings.Join(args, " "))
			switch {
			case err != nil:
				return err
			case strings.TrimSpace(task) == "":
				return errors.New(`the task is empty; describe it, as in: ralplan context "add retry for failed payments"`)
			case limit < 1:
				return fmt.Errorf("--limit is %d; give 1 or more", limit)
			}
			r, err := a.repo()
			if err != nil {
				return err
			}
			var found contextResult
			if found.Files, err = evidence.Rank(cmd.Context(), r, task, limit); err != nil {
				return err
			}
			if len(found.Files) == 0 {
				if found.Map, err = r.Map(""); err != nil {
					return err
				}
				a.notef("No file matches the task, so here is a map. Name a file or an identifier to get a ranking.")
			}
			return result(a, found, found.show)
		},
	}
	cmd.Flags().IntVar(&limit, "limit", 10, "how many files to show")
	return cmd
}

func (c contextResult) show(w io.Writer) {
	places, widest := make([]string, len(c.Files)), 0
	for i, file := range c.Files {
		if places[i] = text.Line(file.Path); file.Line > 0 {
			places[i] += fmt.Sprintf(":%d", file.Line)
		}
		widest = max(widest, ansi.StringWidth(places[i]))
	}
	for i, file := range c.Files {
		gap := strings.Repeat(" ", widest-ansi.StringWidth(places[i])+2)
		fmt.Fprintln(w, text.Printable(strings.TrimRight(places[i]+gap+strings.Join(file.Terms, ", "), " ")))
	}
	fmt.Fprint(w, text.Printable(c.Map))
}
