// Package markdown reads a document as numbered lines, each with the part that
// CommonMark gives it. Lines keep their place in the source, so that a caller
// can report on one, or change it and nothing else.
package markdown

import (
	"slices"
	"strings"
)

// Kind is the part that a line plays.
type Kind int

// The kinds of line.
const (
	Blank       Kind = iota // also rules and the underline of a heading
	FrontMatter             // its delimiters included
	Heading
	Item // the first line of a list item
	Row  // of a table
	Text
	Fence  // opens or closes a code block
	Code   // inside a code block
	Hidden // an HTML comment, which no reader sees
)

// Line is one line of a document.
type Line struct {
	Kind   Kind
	Number int    // from 1
	Offset int    // of Raw in the source
	Raw    string // without the line end
	Text   string // Raw without indentation and marker
	Marker string // of an item, such as "-" or "2."
	Level  int    // of a heading; for other lines, how many list items hold it
}

// Prose reports whether the line holds words that a reader sees as such.
func (l Line) Prose() bool {
	return l.Kind == Heading || l.Kind == Item || l.Kind == Row || l.Kind == Text
}

// Lines is a document, or a run of its lines.
type Lines []Line

const byteOrderMark = "\ufeff"

// Parse reads source exactly as CommonMark does.
func Parse(source string) Lines {
	lines := split(source)
	lines.classify(lines.mask(len(source)))
	return lines
}

// ParseLoose reads source as its author meant it, where fences are nested or
// left open and CommonMark would take code for headings and headings for code.
func ParseLoose(source string) Lines {
	lines := split(source)
	masked := lines.mask(len(source))
	lines.mendFences(masked)
	lines.classify(masked)
	return lines
}

// FrontMatterOf returns the lines of source's front matter, without reading the rest.
func FrontMatterOf(source string) Lines {
	const section = "\n## " // which no front matter outlasts
	if end := strings.Index(source, section); end >= 0 {
		source = source[:end+len(section)]
	}
	lines := split(source)
	return lines[:lines.bodyStart()]
}

func split(source string) Lines {
	lines := make(Lines, 0, strings.Count(source, "\n")+1)
	offset := len(source) - len(strings.TrimPrefix(source, byteOrderMark))
	for offset < len(source) {
		raw, next := source[offset:], len(source)
		if end := strings.IndexAny(raw, "\r\n"); end >= 0 {
			next = offset + end + 1
			if strings.HasPrefix(raw[end:], "\r\n") {
				next++
			}
			raw = raw[:end]
		}
		lines = append(lines, Line{Number: len(lines) + 1, Offset: offset, Raw: raw, Text: strings.TrimSpace(raw)})
		offset = next
	}
	lines.markFrontMatter()
	return lines
}

func (ls Lines) markFrontMatter() {
	open := slices.IndexFunc(ls, func(l Line) bool { return l.Text != "" })
	if open < 0 || open+1 == len(ls) || ls[open].Text != "---" {
		return
	}
	// A document may also open with a rule, and then no key follows.
	if key, _, ok := strings.Cut(ls[open+1].Text, ":"); ls[open+1].Text != "" && (!ok || strings.ContainsAny(key, "#*")) {
		return
	}
	length := slices.IndexFunc(ls[open+1:], func(l Line) bool {
		return strings.TrimRight(l.Raw, " \t") == "---" || strings.HasPrefix(l.Raw, "## ")
	})
	if length < 0 || ls[open+1+length].Text != "---" {
		return
	}
	for i := range open + length + 2 {
		ls[i].Kind = FrontMatter
	}
}

func (ls Lines) bodyStart() int {
	start := 0
	for start < len(ls) && ls[start].Kind == FrontMatter {
		start++
	}
	return start
}

// Body returns the lines after the front matter.
func (ls Lines) Body() Lines { return ls[ls.bodyStart():] }

// Under returns the heading or item at index i, with all the lines that belong to it.
func (ls Lines) Under(i int) Lines {
	head, end := ls[i], i+1
	for ; end < len(ls); end++ {
		line := ls[end]
		if head.Kind == Heading {
			if line.Kind == Heading && line.Level <= head.Level {
				break
			}
		} else if line.Kind == Heading || line.Kind != Blank && line.Level < max(head.Level, 1) ||
			line.Marker != "" && line.Level == head.Level {
			break
		}
	}
	return ls[i:end]
}

// String returns the lines as they were written, each ended by a line feed.
func (ls Lines) String() string {
	var b strings.Builder
	for _, line := range ls {
		b.WriteString(line.Raw)
		b.WriteByte('\n')
	}
	return b.String()
}
