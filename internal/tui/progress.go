// Package tui is everything that knows about the terminal.
package tui

import (
	"fmt"
	"os"

	"ralplan/internal/planning"
	"ralplan/internal/text"
)

// Progress shows a planning run as it goes.
type Progress struct {
	out  *os.File
	last string
}

// NewProgress returns a Progress that writes to out.
func NewProgress(out *os.File) *Progress { return &Progress{out: out} }

// Update shows the turn under way.
func (p *Progress) Update(progress planning.Progress) {
	activity := progress.Activity
	if activity == "" {
		activity = "on " + progress.Backend
	}
	if line := fmt.Sprintf("Round %d  %-9s  %s", progress.Round, progress.Role.Title(), activity); line != p.last {
		p.last = line
		p.Log(line)
	}
}

// Log adds a line that stays.
func (p *Progress) Log(line string) { fmt.Fprintln(p.out, text.Printable(text.Line(line))) }

// Close gives the terminal back.
func (p *Progress) Close() {}
