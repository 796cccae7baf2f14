package plan

import (
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ralplan/internal/markdown"
	"ralplan/internal/text"
)

// Place returns "a.go", "a.go:41" or "a.go:41-50".
func (c Citation) Place() string {
	switch {
	case c.Line <= 0:
		return c.Path
	case c.To <= 0 || c.To == c.Line:
		return c.Path + ":" + strconv.Itoa(c.Line)
	}
	return c.Path + ":" + strconv.Itoa(c.Line) + "-" + strconv.Itoa(c.To)
}

// String returns the citation as a plan writes it: "`a.go:41` (`func Charge`)".
func (c Citation) String() string {
	s := markdown.InlineCode(oneLine(c.Place()))
	if anchor := linesOf(c.Anchor); len(anchor) > 0 {
		s += " (" + markdown.InlineCode(anchor[0]) + ")"
	}
	return s
}

var lineSuffix = text.Pattern(`(?i)(?:[:：]L?|#L)(\d{1,9})(?:\s?[-–—~]\s?L?(\d{1,9}))?(?::\d+|\+|(?:[,/、]\s?:?L?\d+(?:[-–~]\d+)?)+)?$`)

// ParseCitation reads a path with or without lines, such as "a.go:4-9" or
// "a.go#L4". The range is where in s the line numbers stand.
func ParseCitation(s string) (Citation, Range) {
	var c Citation
	var numbers Range
	if match := lineSuffix().FindStringSubmatchIndex(s); match != nil {
		c, numbers = linesAt(s, match)
		s = s[:match[0]]
	}
	c.Path = CleanPath(s)
	return c, numbers
}

// linesAt reads a match whose two groups are a first line and perhaps a last.
func linesAt(s string, match []int) (Citation, Range) {
	var c Citation
	c.Line, _ = strconv.Atoi(s[match[2]:match[3]])
	if match[4] < 0 {
		return c, Range{match[2], match[3]}
	}
	c.To, _ = strconv.Atoi(s[match[4]:match[5]])
	return c, Range{match[2], match[5]}
}

// CleanPath spells a path as a repository lists it.
func CleanPath(path string) string {
	path = norm.NFC.String(strings.ReplaceAll(strings.TrimSpace(path), `\`, "/"))
	for strings.HasPrefix(path, "./") && len(path) > 2 {
		path = path[2:]
	}
	return path
}

// anchorAfter returns spans[1] if it stands alone in brackets straight after spans[0].
func anchorAfter(text string, spans []markdown.Span) (markdown.Span, bool) {
	if len(spans) < 2 {
		return markdown.Span{}, false
	}
	before, after := strings.TrimSpace(text[spans[0].End:spans[1].Start]), text[spans[1].End:]
	return spans[1], (before == "(" || before == "（") && (strings.HasPrefix(after, ")") || strings.HasPrefix(after, "）"))
}

// Citations returns each file and each run of lines that a plan names, once.
// Its paths are as written, and need not exist.
func Citations(text string) []Citation {
	var citations []Citation
	seen := map[Citation]bool{}
	for _, line := range Lines(text) {
		for _, reference := range References(line) {
			if !seen[reference.Citation] {
				seen[reference.Citation] = true
				citations = append(citations, reference.Citation)
			}
		}
	}
	return citations
}
