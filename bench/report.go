package main

import (
	"fmt"
	"io"
	"strings"
)

// column is a figure of a row.
type column struct {
	title, format string
	value         func(row) float64
}

var columns = []column{
	{"requests", "%.0f", func(r row) float64 { return float64(len(r.bill)) }},
	{"cost, simulated", "%.0fk", func(r row) float64 { return r.bill.cost() / 1000 }},
	{"time, simulated", "%.0f s", func(r row) float64 { return (r.bill.time() + r.wall).Seconds() }},
	{"harness time", "%.2f s", func(r row) float64 { return r.wall.Seconds() }},
	{"harness CPU", "%.2f s", func(r row) float64 { return r.cpu.Seconds() }},
	{"memory", "%.0f MiB", func(r row) float64 { return float64(r.memory) / (1 << 20) }},
}

// printTable prints markdown, with each figure's ratio to the baseline's if that was run.
func printTable(w io.Writer, load workload, rows []row) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(w, "\n| %s: %d rounds, %d files |", load.name, load.rounds, len(load.files))
	for _, c := range columns {
		fmt.Fprintf(w, " %s |", c.title)
	}
	fmt.Fprintf(w, "\n|%s\n", strings.Repeat(" --- |", len(columns)+1))
	for i, r := range rows {
		fmt.Fprintf(w, "| %s |", r.name)
		for _, c := range columns {
			fmt.Fprintf(w, " "+c.format, c.value(r))
			if i > 0 && rows[0].name == baseline {
				fmt.Fprintf(w, " (%.3f)", c.value(r)/c.value(rows[0]))
			}
			fmt.Fprint(w, " |")
		}
		fmt.Fprintln(w)
	}
}

func printTrace(w io.Writer, b bill) {
	const line = "%7v %8v %12v %11v %8v\n"
	fmt.Fprintf(w, line, "request", "fresh", "cache write", "cache read", "output")
	for i, u := range b {
		fmt.Fprintf(w, line, i+1, u.Input, u.CacheWrite, u.CacheRead, u.Output)
	}
	u := b.total()
	fmt.Fprintf(w, line, "all", u.Input, u.CacheWrite, u.CacheRead, u.Output)
}
