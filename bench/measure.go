package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ralplan/internal/modeltest"
)

// contender is one way to get a plan.
type contender struct {
	name  string
	enter func(*model, site) entry
}

// baseline names the contender with which the others are compared.
const baseline = "omc"

var contenders = []contender{
	{baseline, enterOMC},
	{"anthropic", enterBackend("anthropic")},
	{"claude", enterBackend("claude")},
	{"plugin", enterPlugin("")},
	{"plugin-host", enterPlugin("--backend host")},
}

// entry is a contender's command, and how the model behaves toward it.
type entry struct {
	setup     []string // a command that is run first, and not measured
	args, env []string
	input     string
	script    modeltest.Script
}

// row is what a contender took.
type row struct {
	name string
	bill bill
	footprint
}

// footprint is the harness's own share, under a model that answers at once.
type footprint struct {
	wall, cpu time.Duration
	memory    int // the peak of the resident bytes of all its processes together
}

// measure takes the median footprint of several runs.
func measure(ctx context.Context, l lab, c contender, w workload, runs int) (row, error) {
	var rows []row
	for range runs {
		r, err := measureOnce(ctx, l, c, w)
		if err != nil {
			return r, err
		}
		rows = append(rows, r)
	}
	return row{c.name, rows[0].bill, footprint{
		wall:   median(rows, func(r row) time.Duration { return r.wall }),
		cpu:    median(rows, func(r row) time.Duration { return r.cpu }),
		memory: median(rows, func(r row) int { return r.memory }),
	}}, nil
}

func measureOnce(ctx context.Context, l lab, c contender, w workload) (row, error) {
	s, err := l.newSite(ctx, w)
	if err != nil {
		return row{}, err
	}
	m := &model{workload: w}
	e := c.enter(m, s)
	server := modeltest.Start(e.script)
	s.env = slices.Concat(s.env, e.env, []string{"ANTHROPIC_BASE_URL=" + server.URL})
	var f footprint
	if e.setup != nil {
		err = s.do(ctx, e.setup...)
	}
	if err == nil {
		f, err = watch(s.command(ctx, e.args...), e.input)
	}
	server.Close()
	for _, reason := range server.Refused() {
		err = errors.Join(err, errors.New("the API would refuse a request: "+reason))
	}
	return row{c.name, charge(server.Exchanges()), f}, errors.Join(err, m.finished(), s.settle(ctx))
}

// watch runs a command to its end.
func watch(cmd *exec.Cmd, input string) (footprint, error) {
	var output bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &output, &output
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return footprint{}, err
	}
	var f footprint
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for samples := time.Tick(10 * time.Millisecond); ; {
		select {
		case <-samples:
			f.memory = max(f.memory, residentBytes(fmt.Sprint(cmd.Process.Pid)))
		case err := <-done:
			if err != nil {
				return f, fmt.Errorf("%w\n%s", err, output.Bytes())
			}
			f.wall, f.cpu = time.Since(start), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
			return f, nil
		}
	}
}

// residentBytes sums a process and its descendants, any of which may end meanwhile.
func residentBytes(pid string) int {
	var size, pages int
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	_, _ = fmt.Sscan(string(statm), &size, &pages)
	total := pages * os.Getpagesize()
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += residentBytes(child)
		}
	}
	return total
}

func median[T any, V cmp.Ordered](items []T, value func(T) V) V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	slices.Sort(values)
	return values[len(values)/2]
}
