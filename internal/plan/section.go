package plan

import (
	"errors"

	"ralplan/internal/markdown"
)

// Lines reads a plan: ours strictly, since its commands are executed, and
// anyone else's as its author meant it.
func Lines(text string) markdown.Lines {
	if _, err := ParseHeader(text); errors.Is(err, ErrForeign) {
		return markdown.ParseLoose(text)
	}
	return markdown.Parse(text)
}

// SectionText returns the section, with its subsections, that an edit would
// reach by that name.
func SectionText(body, name string) (text string, found bool) {
	lines := markdown.Parse(body)
	at, err := findHeading(lines, name)
	if err != nil || at < 0 {
		return "", false
	}
	return lines.Under(at).String(), true
}
