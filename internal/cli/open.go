package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ralplan/internal/check"
	"ralplan/internal/config"
	"ralplan/internal/consensus"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/store"
	"ralplan/internal/tui"
	"ralplan/internal/web"
)

type openOptions struct {
	port            int
	once, noBrowser bool
}

func newOpen(a *app) *cobra.Command {
	var options openOptions
	cmd := &cobra.Command{
		Use:   "open [PLAN|RUN]",
		Short: "Review a plan in the browser",
		Long: `Serve a page, to this machine alone, on which to read a plan, open its
citations, compare its rounds, comment, and approve or reject it. A run is
followed live. Comments are kept until a revision has dealt with them. The link
that is printed can approve only if a person's own terminal shows it.`,
		Example: "  ralplan open\n  ralplan open retry-failed-payments --no-browser --port 7531",
		Args:    arguments(0, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.open(cmd, args, options) },
	}
	cmd.Flags().BoolVar(&options.noBrowser, "no-browser", false, "only print the link")
	cmd.Flags().IntVar(&options.port, "port", 0, "listen on port `N`, as for ssh (default: any)")
	cmd.Flags().BoolVar(&options.once, "once", false, "end at the decision: exit 0 if approved, 1 if rejected")
	addBackendFlags(cmd, config.Roles[1:]...)
	return cmd
}

func (a *app) open(cmd *cobra.Command, args []string, options openOptions) error {
	o, err := a.pageOf(cmd.Context(), args)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(cmd.Context())
	defer stop(nil)
	progress := tui.NewProgress(a.stderr)
	o.Port = options.port
	o.Next = func(path string) []string {
		steps := executionSteps(path)
		return []string{steps[0].Command, steps[1].Command}
	}
	o.Driver = func() (*planning.Driver, error) {
		driver, err := a.driver(cmd)
		if err == nil {
			driver.Watcher = progress
		}
		return driver, err
	}
	o.Revised = func(report planning.Report, err error) {
		progress.Close()
		if err != nil {
			a.notef("ralplan: %s; `ralplan resume` goes on with the revision", worded(err))
		} else if report.Status == planning.Waiting {
			a.notef("The revision waits for the host; get its turn with: ralplan next %s", report.Run)
		}
	}
	var decided atomic.Bool
	o.Decided = func(path string, status plan.Status) {
		decided.Store(true)
		tui.PrintDecision(a.stderr, status, relative(path), planSteps(path, status, true))
		if options.once && status == plan.Rejected {
			stop(errNo)
		} else if options.once {
			stop(errApproved)
		}
	}
	server, err := web.Listen(o)
	if err != nil {
		return err
	}
	if err := a.announce(server, options); err != nil {
		return err
	}
	if err := server.Serve(ctx); err != nil {
		return err
	}
	ending := context.Cause(ctx)
	if !decided.Load() {
		a.leavePage(context.WithoutCancel(ctx), o)
	}
	if options.once && !errors.Is(ending, errApproved) {
		return ending
	}
	return nil
}

// leavePage says what to do next with a plan that the page has left undecided.
func (a *app) leavePage(ctx context.Context, o web.Options) {
	if st, err := a.standing(ctx, o.Plan); err == nil {
		tui.PrintDecision(a.stderr, st.Status, st.Name, newPlanResult(st).Next)
	} else if o.Run != "" {
		tui.PrintSteps(a.stderr, []tui.Step{suggest("status "+o.Run, "see where the run stands")})
	}
}

var errApproved = errors.New("approved")

// pageOf finds what args names: a run, or a plan. With no argument, the latest
// run comes first if it is under way.
func (a *app) pageOf(ctx context.Context, args []string) (o web.Options, err error) {
	if o.Repo, err = a.repo(); err != nil {
		return o, err
	}
	settings, err := a.settings()
	if err != nil {
		return o, err
	}
	o.Check = check.Options{Off: settings.Check.Off}
	named := len(args) > 0
	id, _ := a.latestRun()
	if named {
		id = args[0]
	}
	if report, err := planning.Describe(o.Repo, id); err == nil && report.Job == consensus.Planning &&
		(named || report.Status == planning.Running || report.Status == planning.Waiting) {
		if run := report.Source; run.End == nil && run.Start.Source.Path != "" {
			o.Plan = store.Open(o.Repo.Root()).Path(run.Start.Source.Path)
		}
		o.Run = id
		return o, nil
	}
	if o.Plan, err = a.planPath(args, plan.Pending); err == nil {
		_, err = a.standing(ctx, o.Plan) // a file that the page cannot show is refused here
	}
	return o, err
}

func (a *app) announce(server *web.Server, options openOptions) error {
	value := struct {
		URL       string `json:"url"`
		MayDecide bool   `json:"may_decide"`
	}{MayDecide: a.onlyPersonReads()}
	value.URL = server.Link(value.MayDecide)
	if err := result(a, value, func(w io.Writer) { tui.PrintLink(w, value.URL, value.MayDecide) }); err != nil {
		return err
	}
	if options.noBrowser {
		return nil
	}
	if err := server.Launch(); err != nil {
		a.notef("ralplan: %v; open the link yourself", err)
	}
	return nil
}

// agentMarks are set by coding agents in the commands that they run, some of
// which have a terminal.
var agentMarks = []string{"CLAUDECODE", "CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CURSOR_AGENT"}

// onlyPersonReads reports whether standard output goes to a person, and to no agent or file.
func (a *app) onlyPersonReads() bool {
	return a.atTerminal() && term.IsTerminal(int(a.stdout.Fd())) &&
		!slices.ContainsFunc(agentMarks, func(name string) bool { return os.Getenv(name) != "" })
}
