package tui

import (
	"fmt"
	"io"
	"time"
)

// Entry is a line of a listing: a plan, or a run that has none yet.
type Entry struct {
	// Name is what other commands take.
	Name    string    `json:"name"`
	Path    string    `json:"path,omitempty"`
	Title   string    `json:"title"`
	Status  string    `json:"status"`
	Note    string    `json:"note,omitempty"`
	Changed time.Time `json:"changed"`
}

// PrintList prints plans and unfinished runs, a line each.
func PrintList(w io.Writer, plans, runs []Entry, next []Step) {
	write(w, func(s *sheet) {
		if len(plans)+len(runs) == 0 {
			s.line(0, in(plain, "There is no plan here yet."))
		}
		s.entries("Plans", plans, func(e Entry) string { return e.Note })
		s.entries("Unfinished runs", runs, func(e Entry) string { return e.Title })
		s.steps(next)
	})
}

// entries never shortens a name, which is there to be copied.
func (s *sheet) entries(title string, entries []Entry, remark func(Entry) string) {
	if len(entries) > 0 {
		s.heading(title)
	}
	statusWidth, nameWidth := 0, 0
	for _, e := range entries {
		statusWidth, nameWidth = max(statusWidth, len(e.Status)), max(nameWidth, in(plain, e.Name).width())
	}
	now := time.Now()
	for _, e := range entries {
		line := padded(indent(2).and(statusStyle(e.Status), e.Status), statusWidth+2).and(faint, fmt.Sprintf("%5s  ", age(now.Sub(e.Changed))))
		line = append(line, padded(in(plain, e.Name), min(nameWidth, s.width/2-4))...)
		switch room := s.width - line.width() - 2; {
		case remark(e) == "":
			s.unwrapped(line)
		case room >= min(len(remark(e)), narrowest):
			s.unwrapped(line.and(faint, "  "+clipped(remark(e), room)))
		default:
			s.unwrapped(line)
			s.line(statusWidth+9, in(faint, clipped(remark(e), s.width)))
		}
	}
}

func age(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		return fmt.Sprintf("%dm", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", int(d.Hours()))
	}
	return fmt.Sprintf("%dd", int(d.Hours()/24))
}
