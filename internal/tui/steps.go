package tui

import "io"

// Step is a command that the user may run next.
type Step struct {
	Command string `json:"command"`
	Purpose string `json:"purpose"`
}

// PrintSteps prints what to do next, below whatever has been printed.
func PrintSteps(w io.Writer, next []Step) {
	write(w, func(s *sheet) {
		s.gapOwed = true
		s.steps(next)
	})
}

// steps adds commands that can be copied whole, each with its purpose: beside
// it if all have the room, and else above it, as a shell's comment.
func (s *sheet) steps(steps []Step) {
	if len(steps) == 0 {
		return
	}
	s.heading("Next")
	column, widest := 0, 0
	for _, step := range steps {
		column, widest = max(column, in(plain, step.Command).width()+4), max(widest, len(step.Purpose))
	}
	for _, step := range steps {
		command := indent(2).and(cyan, step.Command)
		if column+widest <= s.width {
			s.unwrapped(padded(command, column).and(faint, step.Purpose))
			continue
		}
		s.hang(in(faint, "  # "), in(faint, step.Purpose))
		s.unwrapped(command)
	}
}

// PrintLink prints the address of the review page.
func PrintLink(w io.Writer, link string, mayDecide bool) {
	write(w, func(s *sheet) {
		s.line(0, in(bold, "The review page is at"))
		s.unwrapped(indent(2).and(cyan, link))
		if !mayDecide {
			s.line(0, in(plain, "This link can read and comment. Only the tab that ralplan opens itself, or a link printed in a person's own terminal, can approve."))
		}
		s.line(0, in(faint, "Ctrl-C closes it. Your comments are kept."))
	})
}
