package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"ralplan/internal/config"
	"ralplan/internal/planning"
	"ralplan/internal/store"
)

const endedAlready = "Run %s had ended already."

func newStatus(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "status [RUN]",
		Short:   "Show where a run stands",
		Long:    "Show a run, by default the latest: its turns, findings and cost, and what to do\nnext. It exits 0 whatever the run's status.",
		Example: "  ralplan status --json",
		Args:    arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			r, err := a.repo()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				latest, err := a.latestRun()
				if err != nil {
					return err
				}
				args = []string{latest}
			}
			report, err := planning.Describe(r, args[0])
			if err != nil {
				return err
			}
			return a.printRun(report)
		},
	}
}

func newResume(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resume [RUN]",
		Short: "Go on with a run that stopped short",
		Long: `Go on from the journal, with the same backends unless a flag names others.
No finished turn is taken again.`,
		Example: "  ralplan resume\n  ralplan resume --backend codex --budget 5",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			id, err := a.runID(args)
			if err != nil {
				return err
			}
			return a.drive(cmd, func(ctx context.Context, d *planning.Driver) (planning.Report, error) {
				if run, err := d.Store.Load(id); err == nil && run.End != nil {
					a.notef(endedAlready, id)
				}
				return d.Resume(ctx, id)
			})
		},
	}
	addBackendFlags(cmd, config.Roles...)
	return cmd
}

func newCancel(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "cancel [RUN]",
		Short:   "End a run for good",
		Long:    "End a run, whether it is paused or going on in another process. Its journal and\nany plan that it saved are kept. A conversation that it froze may edit again.",
		Example: "  ralplan cancel",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := a.repo()
			if err != nil {
				return err
			}
			if unfinished, _ := store.Open(r.Root()).Unfinished(); len(args)+len(unfinished) == 0 {
				if thawed, err := a.thaw(r.Root(), ""); thawed || err != nil {
					return cmp.Or(err, result(a, struct {
						Status planning.Status `json:"status"`
					}{planning.Cancelled}, func(io.Writer) {}))
				}
			}
			id, err := a.runID(args)
			if err != nil {
				return err
			}
			report, err := planning.Cancel(cmd.Context(), r, id)
			if err != nil {
				return err
			}
			if _, err := a.thaw(r.Root(), id); err != nil {
				return err
			}
			if report.Status != planning.Cancelled {
				a.notef(endedAlready, id)
			}
			return a.printRun(report)
		},
	}
}
