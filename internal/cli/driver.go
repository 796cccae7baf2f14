package cli

import (
	"context"

	"github.com/spf13/cobra"

	"ralplan/internal/config"
	"ralplan/internal/planning"
	"ralplan/internal/tui"
)

// settingFlags are the flags that set the setting of the same name, in the order
// in which they apply.
var settingFlags = append([]string{"backend", "base-url", "budget", "timeout", "max-rounds"}, config.Roles...)

// addBackendFlags adds the flags that choose who plays roles, and within what limits.
func addBackendFlags(cmd *cobra.Command, roles ...string) {
	flags := cmd.Flags()
	flags.SortFlags = false
	specFlag := func(name, usage string) {
		flags.String(name, "", usage)
		_ = cmd.RegisterFlagCompletionFunc(name, completeSpec)
	}
	specFlag("backend", "the `SPEC` of every role (default: the first ready):\nclaude[:MODEL], codex[:MODEL], anthropic[:MODEL],\nopenai[:MODEL], ollama:MODEL, compatible:MODEL or host")
	for _, role := range roles {
		specFlag(role, "the `SPEC` of the "+role+" alone")
	}
	flags.String("base-url", "", "the `URL` of the compatible backend")
	flags.String("budget", "", "pause once the run has cost this many `DOLLARS`")
	flags.String("timeout", "", "the longest `TIME` for one turn (default 20m)")
}

// driver returns a planning driver that follows the command's flags.
func (a *app) driver(cmd *cobra.Command) (*planning.Driver, error) {
	r, err := a.repo()
	if err != nil {
		return nil, err
	}
	settings, err := a.settings()
	if err != nil {
		return nil, err
	}
	driver := planning.New(r, settings)
	driver.Flags = changedSettings(cmd)
	return driver, nil
}

func changedSettings(cmd *cobra.Command) (flags []planning.Flag) {
	for _, name := range settingFlags {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed {
			flags = append(flags, planning.Flag{Name: name, Value: flag.Value.String()})
		}
	}
	return flags
}

// drive calls a driver's method with live progress, and prints how the run stands afterwards.
func (a *app) drive(cmd *cobra.Command, call func(context.Context, *planning.Driver) (planning.Report, error)) error {
	driver, err := a.driver(cmd)
	if err != nil {
		return err
	}
	progress := tui.NewProgress(a.stderr)
	driver.Watcher, driver.User = progress, planning.Absent{}
	if a.atTerminal() {
		driver.User = tui.User{Prompter: tui.NewPrompter(a.stdin, a.stderr), Progress: progress}
	}
	report, err := call(cmd.Context(), driver)
	progress.Close()
	if err == nil && a.endsInChoice(report) {
		return a.choose(cmd, report)
	}
	return a.conclude(report, err)
}
