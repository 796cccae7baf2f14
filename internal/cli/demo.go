package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"ralplan/internal/config"
	"ralplan/internal/demo"
	"ralplan/internal/planning"
	"ralplan/internal/sample"
	"ralplan/internal/tui"
)

func newDemo(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Watch a recorded run; needs no model",
		Long: `Replay a run on a small payments repository, in a temporary folder. The models'
replies are a recording; the loop, the tools and the checker really run.`,
		Example: "  ralplan demo",
		Args:    arguments(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.demo(cmd.Context()) },
	}
}

// demo leaves its folder behind only if there is a plan in it to look at.
func (a *app) demo(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "ralplan-demo-")
	if err != nil {
		return fmt.Errorf("cannot make a folder for the demo: %w; set TMPDIR to one that you can write", err)
	}
	if err = a.replay(ctx, dir); err != nil {
		_ = os.RemoveAll(dir)
	}
	return err
}

func (a *app) replay(ctx context.Context, dir string) error {
	if err := errors.Join(sample.Init(ctx, dir), os.Chdir(dir)); err != nil {
		return err
	}
	r, err := a.repo()
	if err != nil {
		return err
	}
	a.notef("This is a recording: no model is called, and nothing is spent.\n$ ralplan %q\n", demo.Task)

	replay := &demo.Replay{}
	if a.atTerminal() {
		replay.Pace = 900 * time.Millisecond
	}
	progress := tui.NewProgress(a.stderr)
	driver := planning.New(r, config.Default())
	driver.Choose, driver.Watcher = replay.Choose, progress
	report, err := driver.Start(ctx, planning.Request{Task: demo.Task})
	progress.Close()
	if err != nil {
		return err
	}
	value := runResult{Report: report, Next: []tui.Step{
		{Command: "cd " + quoted(dir), Purpose: "go to the sample repository"},
		suggest("open", "read the plan in a browser"),
		suggest("approve", "say yes"),
		suggest("doctor", "find a model for your own plans"),
	}}
	value.Plan = driver.Store.Path(report.Plan)
	return result(a, value, func(w io.Writer) { tui.PrintRun(w, report, value.Next) })
}
