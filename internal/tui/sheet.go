package tui

import (
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ralplan/internal/prose"
)

// narrowest is the least room that is left for text, however deep it is indented.
const narrowest = 16

// minValue is the least room in which a value reads well beside its label.
const minValue = 32

// sheet lays text out for one output.
type sheet struct {
	screen
	text    strings.Builder
	gapOwed bool
}

// write lets fill lay out a sheet, and prints it in one piece.
func write(w io.Writer, fill func(*sheet)) {
	s := &sheet{screen: screenOf(w)}
	fill(s)
	_, _ = io.WriteString(w, s.text.String())
}

// gap asks for one blank line before whatever comes next.
func (s *sheet) gap() { s.gapOwed = s.gapOwed || s.text.Len() > 0 }

func (s *sheet) painted(line string) {
	if s.gapOwed {
		s.text.WriteByte('\n')
	}
	s.gapOwed = false
	s.text.WriteString(strings.TrimRight(line, " ") + "\n")
}

// unwrapped adds a line that is meant to be copied, and so is never broken.
func (s *sheet) unwrapped(line words) { s.painted(s.paintAll(line)) }

func (s *sheet) paintAll(line words) string {
	var b strings.Builder
	for _, p := range line {
		b.WriteString(s.paint(p.style, p.text))
	}
	return b.String()
}

// hang adds a paragraph that starts after lead, and keeps to that margin.
func (s *sheet) hang(lead, paragraph words) {
	margin := lead.width()
	if s.width-margin < narrowest {
		s.line(0, lead)
		lead, margin = indent(4), 4
	}
	prefix := s.paintAll(lead)
	for _, line := range s.wrap(paragraph, s.width-margin) {
		s.painted(prefix + line)
		prefix = strings.Repeat(" ", margin)
	}
}

func (s *sheet) line(margin int, paragraph words) {
	s.hang(indent(min(margin, s.width-narrowest)), paragraph)
}

func (s *sheet) heading(title string) {
	s.gap()
	s.line(0, in(bold, title))
}

// list adds a section of bullets, unless there are none.
func (s *sheet) list(title string, items []string) {
	if len(items) > 0 {
		s.heading(title)
	}
	for _, item := range items {
		s.hang(in(faint, "  • "), s.markdown(item))
	}
}

// labelled adds a value beside its label, or below it on a narrow screen.
func (s *sheet) labelled(label words, margin int, value words) {
	if s.width-label.width() < minValue {
		s.unwrapped(label)
		label = indent(margin + 2)
	}
	s.hang(label, value)
}

// field adds a value beside its label, unless it is empty.
func (s *sheet) field(margin, column int, label words, value string) {
	if value != "" {
		s.labelled(append(indent(margin), padded(label, column)...), margin, s.markdown(value))
	}
}

func (s *sheet) markdown(line string) words { return s.styled(plain, prose.Inline(line)) }

// styled gives spans their styles. Without colour, code keeps its backticks.
func (s *sheet) styled(base style, spans prose.Spans) words {
	var w words
	for _, span := range spans {
		st, shown := base, span.Text
		if span.Code && s.colour {
			st = cyan
		} else if span.Code {
			shown = "`" + shown + "`"
		}
		if span.Bold {
			st = st.bold()
		}
		if span.Break {
			w = append(w, lineBreak)
		}
		w = append(w, piece{st, shown})
	}
	return w
}

func indent(cells int) words { return in(plain, strings.Repeat(" ", max(cells, 0))) }

func padded(w words, cells int) words { return append(w, indent(cells-w.width())...) }

// dotted joins the parts that are not empty.
func dotted(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, " · ")
}

func clipped(untrusted string, cells int) string {
	return ansi.Truncate(prose.OneLine(untrusted), cells, "…")
}

// apart sets a result off from the progress above it, which only a terminal shows.
func (s *sheet) apart() { s.gapOwed = s.live }

// notice adds something that the reader must not miss.
func (s *sheet) notice(sentence string) {
	s.hang(in(yellow.bold(), "! "), s.styled(yellow, prose.Inline(sentence)))
}
