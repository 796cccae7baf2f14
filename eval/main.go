// Command eval measures the quality of ralplan's reviews and plans, with any
// backend. Run again on the same folder, it goes on from where each case stands.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"

	"ralplan/internal/planning"
	"ralplan/internal/text"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "eval:", text.Printable(err.Error()))
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("eval", flag.ExitOnError)
	work := flags.String("work", "", "keep a folder for each case under `DIR`")
	clones := flags.String("repos", "", "find the clones under `DIR`, as owner/name or name; without it, the real changes are left out")
	backend := flags.String("backend", "", "play every role on `SPEC`, instead of what the settings say")
	only := flags.String("only", "", "take only the cases whose name matches the regular expression `PATTERN`")
	_ = flags.Parse(args) // exits on an error
	if *work == "" || flags.NArg() > 0 {
		return errors.New("usage: go run ./eval -work DIR [-repos DIR] [-backend SPEC] [-only PATTERN]")
	}
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	h := harness{wanted: wanted}
	if h.work, err = filepath.Abs(*work); err != nil {
		return err
	}
	if *backend != "" {
		h.flags = []planning.Flag{{Name: "backend", Value: *backend}}
	}

	reviews, err := h.reviewPlans(ctx)
	if err != nil {
		return err
	}
	var plans []planned
	if *clones != "" {
		if plans, err = h.planChanges(ctx, *clones); err != nil {
			return err
		}
	}
	if len(reviews)+len(plans) == 0 {
		return errors.New("no case matches -only; the real changes also need -repos")
	}
	printReviews(out, reviews)
	printPlans(out, plans)
	printWaiting(out, h.attempts)
	return h.failures()
}
