package plan

import (
	"errors"
	"strings"

	"ralplan/internal/markdown"
)

// Section is a heading and the text up to the next one.
type Section struct {
	Heading     string // "" for text before the first heading
	Level, Line int
	Text        string // the heading's line included
}

// Lines reads a plan: ours strictly, since its commands are executed, and
// anyone else's as its author meant it.
func Lines(text string) markdown.Lines {
	if _, err := ParseHeader(text); errors.Is(err, ErrForeign) {
		return markdown.ParseLoose(text)
	}
	return markdown.Parse(text)
}

// Sections returns, in order, all of text that follows the front matter.
func Sections(text string) []Section {
	var sections []Section
	lines := Lines(text).Body()
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		for end < len(lines) && lines[end].Kind != markdown.Heading {
			end++
		}
		section := Section{Line: lines[start].Number, Text: lines[start:end].String()}
		if head := lines[start]; head.Kind == markdown.Heading {
			section.Heading, section.Level = head.Text, head.Level
		} else if strings.TrimSpace(section.Text) == "" {
			continue
		}
		sections = append(sections, section)
	}
	return sections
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
