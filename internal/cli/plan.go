package cli

import (
	"context"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"ralplan/internal/config"
	"ralplan/internal/planning"
)

func newPlan(a *app) *cobra.Command {
	var options loopOptions
	cmd := &cobra.Command{
		Use:   `plan "task"`,
		Short: "Plan a change; the same as ralplan \"task\"",
		Long: `Run the Analyst, then the Planner, the Architect and the Critic until they agree
or the rounds run out. The plan is saved in .omc/plans, pending approval.
A task of - is read from standard input.`,
		Example: `  ralplan plan "move sessions from Redis to Postgres" --context issue.md
  ralplan plan "split the orders table" --interactive --critic codex`,
		RunE: func(cmd *cobra.Command, args []string) error {
			task, err := a.argument(strings.Join(args, " "))
			if err != nil {
				return err
			}
			return a.start(cmd, options, planning.Request{Task: task})
		},
	}
	options.addFlags(cmd)
	cmd.Flags().Bool("consensus", true, "accepted, and always on")
	_ = cmd.Flags().MarkHidden("consensus")
	return cmd
}

func newRevise(a *app) *cobra.Command {
	var options loopOptions
	cmd := &cobra.Command{
		Use:   `revise [PLAN] "feedback"`,
		Short: "Change a plan, and have it reviewed again",
		Long: `Start a new run from a plan file, with fresh rounds and no Analyst. The Planner
edits the file as it stands, so your own edits stay, and both reviewers read the
result. It then needs approval again.`,
		Example: `  ralplan revise retry-failed-payments "make two attempts, not three"`,
		Args:    arguments(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && a.looksLikePlan(args[0]) {
				args = append(args, "")
			}
			path, err := a.planPath(args[:len(args)-1])
			if err != nil {
				return err
			}
			feedback, err := a.argument(args[len(args)-1])
			if err != nil {
				return err
			}
			return a.start(cmd, options, planning.Request{Task: feedback, Plan: path})
		},
	}
	options.addFlags(cmd)
	return cmd
}

// looksLikePlan keeps a plan's name, even a mistyped one, from starting a paid
// run as feedback.
func (a *app) looksLikePlan(arg string) bool {
	plans, err := a.store()
	if err != nil || arg == "-" {
		return false
	}
	if _, err := namedPlan(plans, arg); err == nil {
		return true
	}
	_, near := nearestPlan(plans, arg)
	return !strings.ContainsFunc(arg, unicode.IsSpace) && (near || strings.HasSuffix(arg, ".md"))
}

// loopOptions are the flags of a command that starts the loop.
type loopOptions struct {
	interactive, deliberate bool
	context                 []string
}

func (o *loopOptions) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVarP(&o.interactive, "interactive", "i", false, "answer questions, and see the draft before its review")
	flags.BoolVar(&o.deliberate, "deliberate", false, "add a pre-mortem and test plan (default: if high risk)")
	o.addContextFlag(cmd)
	flags.String("max-rounds", "", "stop after `N` rounds (default 5)")
	addBackendFlags(cmd, config.Roles...)
}

func (o *loopOptions) addContextFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&o.context, "context", nil, "a `FILE` of notes, an issue, or decisions already made")
}

// shape returns request as the flags would have it, but for the files of --context.
func (o *loopOptions) shape(cmd *cobra.Command, request planning.Request) planning.Request {
	request.Interactive = o.interactive
	if cmd.Flags().Changed("deliberate") {
		request.Deliberate = &o.deliberate
	}
	return request
}

// start begins a run with what the flags add to its request.
func (a *app) start(cmd *cobra.Command, options loopOptions, request planning.Request) error {
	request = options.shape(cmd, request)
	for _, name := range options.context {
		notes, err := a.file(name)
		if err != nil {
			return err
		}
		request.Context += notes + "\n\n"
	}
	return a.drive(cmd, func(ctx context.Context, d *planning.Driver) (planning.Report, error) { return d.Start(ctx, request) })
}
