package e2e

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"ralplan/internal/modeltest/scenario"
	"ralplan/internal/planning"
)

// BenchmarkCommands takes a plan from its request to its rejection, and times each
// command as a process. The model is scripted, and answers at once.
func BenchmarkCommands(b *testing.B) {
	forSizes(b, func(b *testing.B, s *sandbox) {
		b.Helper()
		s.withBackends(scenario.Script, "anthropic")
		times := timings{}
		timed := func(name string, run func() outcome) outcome {
			began := time.Now()
			out := run()
			times[name] = append(times[name], time.Since(began))
			return out
		}
		command := func(exit int, args ...string) outcome {
			return timed(args[0], func() outcome { return s.ralplan(args...) }).wantExit(exit)
		}
		for b.Loop() {
			path := timed("two-rounds", func() outcome { return s.ralplan(scenario.Task, "--backend", "anthropic", "--json") }).wantConsensus().Plan
			for _, args := range [][]string{
				{"demo"}, {"doctor"}, {"setup", "claude", "--dry-run"}, {"gate", scenario.Task}, {"context", scenario.Task},
				{"status"}, {"list"}, {"show", path}, {"check", path}, {"approve", path, "--yes"}, {"reject", path},
			} {
				command(0, args...)
			}
			for _, args := range [][]string{{"revise", path, "wait less"}, {"review", path}, {"ask", "analyst", scenario.Task}} {
				command(3, append(args, "--backend", "host")...)
				command(0, "cancel")
			}
			turn := decode[planning.Report](command(3, "plan", scenario.Task, "--backend", "host", "--json")).Turn
			command(0, "look", turn.ID, "symbol", `{"name":"Charge"}`)
			timed("submit", func() outcome { return s.submit(turn, scripted(turn)) }).wantExit(3)
			command(3, "next")
			command(3, "resume")
			command(0, "cancel")
			must(b, os.Remove(s.path(path)))
		}
		times.report(b)
	})
}

// BenchmarkPage times the requests of the review page.
func BenchmarkPage(b *testing.B) {
	forSizes(b, func(b *testing.B, s *sandbox) {
		b.Helper()
		page, times := callerOf(b, s.openPage(s.planOnHost().Plan).printed), timings{}
		for b.Loop() {
			for _, request := range []string{`plan {}`, `pulse {}`, `code {"path":"pay/charge.go","line":16}`, `comment {"id":"1","text":"Why?"}`} {
				name, body, _ := strings.Cut(request, " ")
				began := time.Now()
				page.want(http.StatusOK, name, body)
				times[name] = append(times[name], time.Since(began))
			}
		}
		times.report(b)
	})
}
