package cli

import (
	"os"

	"golang.org/x/term"

	"ralplan/internal/execute"
	"ralplan/internal/tui"
)

// executionBoard shows a line for each task that is under way, and logs how each ends.
type executionBoard struct {
	*tui.Board
	live bool
	// heading waits for the first step, since a run may yet be refused.
	heading string
}

func newExecutionBoard(w *os.File, heading string) *executionBoard {
	return &executionBoard{Board: tui.NewBoard(w), live: term.IsTerminal(int(w.Fd())), heading: heading}
}

func (b *executionBoard) Step(step execute.Step) {
	if b.heading != "" {
		b.Log(b.heading)
		b.heading = ""
	}
	switch {
	case step.Status == execute.Running && b.live:
		b.Set(step.Name, stepLine(step))
	default:
		b.Set(step.Name, "")
		b.Log(stepLine(step))
	}
}

func (b *executionBoard) Activity(step execute.Step, activity string) {
	if b.live {
		b.Set(step.Name, stepLine(step)+": "+activity)
	}
}

func stepLine(step execute.Step) string {
	if step.Title == "" {
		return step.Name + ": " + step.Phase
	}
	return step.Name + " (" + step.Title + "): " + step.Phase
}
