// Bench runs oh-my-claudecode's ralplan and this one against the same simulated
// model, and prints what each costs. docs/benchmarks.md describes the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime"
)

type options struct {
	clients string
	only    *regexp.Regexp
	runs    int
	trace   bool
}

func main() {
	o := options{only: regexp.MustCompile("")}
	flag.StringVar(&o.clients, "clients", os.Getenv("RALPLAN_TEST_CLIENTS"), "the `folder` whose node_modules holds Claude Code and oh-my-claudecode")
	flag.Func("only", "run the rows whose name, such as small/anthropic, matches this `regexp`", func(pattern string) (err error) {
		o.only, err = regexp.Compile(pattern)
		return err
	})
	flag.IntVar(&o.runs, "runs", 1, "take harness time and memory as the median of this many runs")
	flag.BoolVar(&o.trace, "trace", false, "print every request's tokens")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	switch {
	case runtime.GOOS != "linux":
		return errors.New("memory is read from /proc, so this runs on Linux alone")
	case o.clients == "":
		return errors.New("name the folder of the pinned clients with -clients; .ci/run installs them")
	case o.runs < 1:
		return errors.New("-runs must be at least 1")
	}
	l, err := newLab(ctx, o.clients)
	if err != nil {
		return err
	}
	defer l.remove()
	for _, w := range workloads() {
		var rows []row
		for _, c := range contenders {
			name := w.name + "/" + c.name
			if !o.only.MatchString(name) {
				continue
			}
			fmt.Fprintln(os.Stderr, "running", name)
			r, err := measure(ctx, l, c, w, o.runs)
			if o.trace {
				printTrace(os.Stderr, r.bill)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			rows = append(rows, r)
		}
		printTable(os.Stdout, w, rows)
	}
	return nil
}
