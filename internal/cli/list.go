package cli

import (
	"errors"
	"io"
	"os"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"ralplan/internal/approval"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/repo"
	"ralplan/internal/store"
	"ralplan/internal/text"
	"ralplan/internal/tui"
)

// listResult is a listing under --json.
type listResult struct {
	Plans []tui.Entry `json:"plans"`
	Runs  []tui.Entry `json:"unfinished_runs"`
	Next  []tui.Step  `json:"next"`
}

func newList(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the plans, and the runs that have not ended",
		Long: `List the plans in .omc/plans, the newest first. A plan's status is what was
decided in this checkout, whatever its status line says.`,
		Example: "  ralplan list\n  ralplan list --json",
		Args:    arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			r, err := a.repo()
			if err != nil {
				return err
			}
			plans, err := listPlans(r)
			if err != nil {
				return err
			}
			runs, err := listRuns(r)
			if err != nil {
				return err
			}
			next := []tui.Step{planAnew}
			if len(plans) > 0 {
				next = []tui.Step{suggest("show NAME", "read a plan"), suggest("open NAME", "review it in the browser")}
			}
			if len(runs) > 0 {
				next = append(next, suggest("status RUN", "see where a run stands"))
			}
			return result(a, listResult{plans, runs, next}, func(w io.Writer) { tui.PrintList(w, plans, runs, next) })
		},
	}
}

func listPlans(r *repo.Repo) ([]tui.Entry, error) {
	files := store.Open(r.Root())
	names, err := files.Plans()
	if err != nil {
		return nil, err
	}
	ledger, err := approval.Open(r)
	if err != nil {
		return nil, err
	}
	folder := relative(files.Path(store.PlanFolder))
	entries := make([]tui.Entry, len(names))
	for i, name := range names {
		entries[i] = describePlan(ledger, files.Path(name))
		entries[i].Name, entries[i].Path = planSlug(name), path.Join(folder, path.Base(name))
	}
	return entries, nil
}

// describePlan reads no more of a plan than a listing shows.
func describePlan(ledger *approval.Ledger, file string) tui.Entry {
	var entry tui.Entry
	if info, err := os.Stat(file); err == nil {
		entry.Changed = info.ModTime()
	}
	var header plan.Header
	content, err := text.ReadFile(file)
	if err == nil {
		_, title, _ := strings.Cut("\n"+content, "\n# ")
		entry.Title, _, _ = strings.Cut(title, "\n")
		header, err = plan.ParseHeader(content)
	}
	switch {
	case errors.Is(err, plan.ErrForeign):
		entry.Status = "other format"
		return entry
	case err != nil:
		entry.Status, entry.Note = "unreadable", "ralplan show says why"
		return entry
	case plan.Edited(content):
		entry.Note = "edited since review"
	case header.Agreed():
	case header.Disputed():
		entry.Note = "no consensus"
	default:
		entry.Note = "not reviewed"
	}
	entry.Status = string(ledger.Status(file, content))
	return entry
}

func listRuns(r *repo.Repo) ([]tui.Entry, error) {
	ids, err := store.Open(r.Root()).Unfinished()
	entries := make([]tui.Entry, len(ids))
	for i, id := range ids {
		entries[i] = tui.Entry{Name: id, Status: "unreadable"}
		if report, err := planning.Describe(r, id); err == nil {
			entries[i] = tui.Entry{Name: id, Title: text.Line(report.Task), Status: string(report.Status), Changed: report.Source.Updated}
		}
	}
	return entries, err
}
