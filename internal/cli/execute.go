package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"ralplan/internal/backend"
	"ralplan/internal/config"
	"ralplan/internal/consensus"
	"ralplan/internal/execute"
	"ralplan/internal/gate"
	"ralplan/internal/plan"
	"ralplan/internal/text"
	"ralplan/internal/tui"
)

const defaultWorkTimeout = time.Hour

func addExecutionFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.String("worker", "", "the `WORKER`: claude[:MODEL], codex[:MODEL] or a\nshell command (default: the first ready client)")
	flags.Duration("worker-timeout", defaultWorkTimeout, "the longest `TIME` for an attempt")
	flags.String("check-timeout", "", "the longest `TIME` for a command (default 10m)")
	flags.Bool("no-review", false, "do without the Architect")
	flags.String("architect", "", "the `SPEC` of the Architect, as for planning")
	flags.String("backend", "", "the `SPEC` of the Architect, and of the worker if\nit is a client")
	flags.String("base-url", "", "the `URL` of the compatible backend")
}

// executeNamed carries out the plan that args names. Anything else is a request, which never runs.
func (a *app) executeNamed(cmd *cobra.Command, args []string, team bool) error {
	request, err := a.argument(strings.Join(args, " "))
	if err != nil {
		return err
	}
	if len(args) > 0 {
		args = []string{strings.TrimSpace(request)}
	}
	path, err := a.planPath(args, plan.Approved)
	if err == nil {
		return a.execute(cmd, path, team)
	}
	if len(args) == 0 || meantAsPlan(args[0]) {
		return err
	}
	return a.turnAway(args[0])
}

func meantAsPlan(arg string) bool {
	return arg == "" || !strings.ContainsFunc(arg, unicode.IsSpace) && (strings.HasSuffix(arg, ".md") || strings.Contains(arg, "-"))
}

// turnAway answers a request with the gate's verdict, and the command that plans it.
func (a *app) turnAway(request string) error {
	verdict := gate.Judge(request)
	value := struct {
		Status string `json:"status"`
		gateResult
		Next []tui.Step `json:"next"`
	}{"needs a plan", newGateResult(verdict), []tui.Step{suggest("plan "+quoted(text.Line(request)), "plan it")}}
	return errors.Join(result(a, value, func(w io.Writer) {
		fmt.Fprintln(w, "Only an approved plan runs, and this is a request. The gate says:")
		showVerdict(w, verdict)
		if verdict.Trivial {
			fmt.Fprintln(w, "It is small enough to make without a plan.")
		}
		tui.PrintSteps(w, value.Next)
	}), errNo)
}

// execute carries out the plan at path, which is absolute, with whichever execution flags cmd has.
func (a *app) execute(cmd *cobra.Command, path string, team bool) error {
	r, err := a.repo()
	if err != nil {
		return err
	}
	execution, err := execute.Open(r, path)
	if err != nil {
		return asRefusal(err)
	}
	options, err := a.executionOptions(cmd, path, team)
	if err != nil {
		return err
	}
	board := newExecutionBoard(a.stderr, fmt.Sprintf("%s: %s (%s)", execution.Title(), text.Count(options.Workers, "worker"), options.Worker))
	options.Watcher = board
	report, err := execution.Run(cmd.Context(), options)
	board.Close()
	if report.Status == "" {
		return asRefusal(err)
	}
	value := executionResult{Report: report, Plan: relative(path)}
	value.Next = value.nextSteps(repeated(cmd, value.Plan, team), options.Here)
	if err != nil {
		value.Error, a.explained = err.Error(), true
		if report.Status != execute.Interrupted {
			a.notef("ralplan: %v", err)
		}
	}
	if printErr := result(a, value, value.print); err != nil || printErr != nil {
		return errors.Join(asRefusal(err), printErr)
	}
	if report.Status != execute.Done {
		return errNo
	}
	return nil
}

func asRefusal(err error) error {
	if _, refused := errors.AsType[*execute.RefusalError](err); refused {
		return refusalError{err}
	}
	return err
}

func (a *app) executionOptions(cmd *cobra.Command, path string, team bool) (options execute.Options, err error) {
	driver, err := a.driver(cmd)
	if err != nil {
		return options, err
	}
	settings, err := driver.SettingsFor(path)
	if err != nil {
		return options, err
	}
	driver.Settings = settings
	flags := cmd.Flags()
	for _, name := range []string{"worker", "workers", "check-timeout"} {
		if flags.Changed(name) {
			if err := settings.Set("execute."+name, flags.Lookup(name).Value.String()); err != nil {
				return options, fmt.Errorf("--%s: %w", name, err)
			}
		}
	}
	options = execute.Options{Workers: 1, Env: settings.Execute.Env, CheckTimeout: settings.Execute.CheckTimeout, WorkTimeout: defaultWorkTimeout}
	if team {
		options.Workers = settings.Execute.Workers
	} else if flags.Changed("workers") && settings.Execute.Workers != 1 {
		return options, errors.New("ralph has one worker; for more, use `ralplan team`")
	}
	if limit, err := flags.GetDuration("worker-timeout"); err == nil {
		if options.WorkTimeout = limit; limit <= 0 {
			return options, errors.New("--worker-timeout: give a time above zero, such as 30m")
		}
	}
	options.Here, _ = flags.GetBool("here")
	spec, err := workerSpec(settings)
	if err != nil {
		return options, err
	}
	if options.Worker, err = execute.ChooseWorker(cmd.Context(), spec); err != nil {
		return options, err
	}
	if skip, _ := flags.GetBool("no-review"); skip {
		return options, nil
	}
	// Asked now, rather than after an hour of work.
	cast, err := driver.Choose(cmd.Context(), settings, "architect")
	if err != nil {
		return options, fmt.Errorf("%w\nThe Architect reviews the result; --no-review does without it", err)
	}
	if cast.Players["architect"].Agent == nil {
		return options, errors.New("the host backend cannot review the result; name another with --architect, or do without with --no-review")
	}
	options.Architect = driver
	return options, nil
}

// workerSpec lets the backend stand for a worker that is not named.
func workerSpec(settings config.Settings) (string, error) {
	spec := cmp.Or(settings.Backend, settings.Role(string(consensus.Planner)).Backend)
	kind, _, _ := strings.Cut(spec, ":")
	switch {
	case settings.Execute.Worker != "":
		return settings.Execute.Worker, nil
	case kind == "claude" || kind == "codex":
		return spec, nil
	case backend.SelfHosted(spec):
		return "", fmt.Errorf("your backend is %s, so your code goes to no other model unless you say so; name a worker with --worker", kind)
	}
	return "", nil
}
