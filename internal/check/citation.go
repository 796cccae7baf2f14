package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/outline"
	"ralplan/internal/plan"
	"ralplan/internal/text"
)

// verdict is what a file says of a citation. The zero verdict is that it holds.
type verdict struct {
	outOfRange bool
	astray     bool  // its anchor is not where it points
	found      []int // where the anchor is instead
}

func (v verdict) holds() bool { return !v.outOfRange && !v.astray }

// moved returns the citation at the one place where its anchor now stands.
func (v verdict) moved(c plan.Citation, in *source) (plan.Citation, bool) {
	if len(v.found) != 1 {
		return c, false
	}
	if c.To > 0 {
		c.To = min(max(c.To-c.Line, 0)+v.found[0], in.Len())
	}
	c.Line = v.found[0]
	return c, true
}

// slack is how far people miss a line by counting from its comment or decorator.
const slack = 3

// judge compares a line citation with its file. Beside is a symbol named next
// to it, which is weaker evidence than an anchor.
func (s *source) judge(c plan.Citation, beside string) verdict {
	// An editor shows one more line after the final line end.
	v := verdict{outOfRange: c.Line > s.Len() || c.To > s.Len()+1}
	anchor, margin := strings.TrimSpace(c.Anchor), 0
	if anchor == "" {
		anchor, margin = beside, slack
	}
	last := max(c.Line, c.To)
	if anchor == "" || s.linesBetween(c.Line-margin, last+margin, anchor) != nil {
		return v
	}
	found, symbol := s.linesWith(anchor), outline.SymbolOf(anchor)
	definitions := s.definitions(symbol)
	// A name, such as `Charge` or `pay.Charge()`, may be that of the function around the line.
	if isName := !strings.ContainsAny(anchor, " ,") && (found == nil || strings.TrimSuffix(anchor, "()") == symbol); isName {
		if slices.ContainsFunc(definitions, func(n int) bool { return n <= last+margin && c.Line <= s.blockEnd(n) }) {
			return v
		}
		if found == nil {
			found = definitions
		}
	}
	if margin > 0 && len(definitions) != 1 {
		return v
	}
	// "func Charge" means that function, not "func ChargeAll" or a comment about it.
	found = prefer(found, func(n int) bool { return indexWord(s.Line(n), anchor) >= 0 })
	found = prefer(found, func(n int) bool { return !isComment([]byte(s.Line(n)[:max(indexWord(s.Line(n), anchor), 0)])) })
	v.astray, v.found = true, prefer(found, func(n int) bool { return c.Line-slack <= n && n <= last+slack })
	return v
}

// whyAstray says what is wrong with an anchor that gives no one new place, and how to mend it.
func (s *source) whyAstray(c plan.Citation, v verdict) (message, fix string) {
	anchor := markdown.InlineCode(c.Anchor)
	if len(v.found) > 0 {
		numbers := make([]string, len(v.found))
		for i, n := range v.found {
			numbers[i] = strconv.Itoa(n)
		}
		return fmt.Sprintf("%s is not at %s, but at lines %s", anchor, c.Place(), some(numbers)), "cite the one that you mean"
	}
	message = fmt.Sprintf("%s is nowhere in %s", anchor, s.path)
	var unknown string
	for word := range identifiers(c.Anchor) {
		if _, known := slices.BinarySearch(s.identifiers(), word); !known {
			unknown = word
		}
	}
	if near, ok := nearestName(unknown, s.identifiers()); ok {
		line := append(s.definitions(near), s.linesWith(near)...)[0]
		return message, "did you mean " + plan.Citation{Path: c.Path, Line: line, Anchor: s.anchorAt(line)}.String() + "?"
	}
	if line := min(c.Line, s.Len()); line > 0 && strings.TrimSpace(s.Line(line)) != "" {
		message += fmt.Sprintf("; line %d reads %s", line, markdown.InlineCode(shorten(s.Line(line), 80)))
	}
	return message, "cite the line that you mean, with a few words copied exactly from it"
}

func (s *source) whyOutOfRange(c plan.Citation) string {
	return fmt.Sprintf("%s is past the end of %s, which has %s", c.Place(), s.path, text.Count(s.Len(), "line"))
}

const maxAnchor = 48 // bytes

// anchorAt returns the opening words of a line: up to the name that it
// declares, or else as many as fit. It is "" for a line with nothing to go by.
func (s *source) anchorAt(n int) string {
	line, _, _ := strings.Cut(strings.TrimSpace(s.Line(n)), "[redacted")
	if line != text.Printable(line) || !strings.ContainsFunc(line, func(r rune) bool { return r >= 0x80 || isWordByte(byte(r)) }) {
		return ""
	}
	if name := s.declaredAt(n); name != "" && strings.Contains(line, name) {
		if head := line[:indexWord(line, name)+len(name)]; len(head) <= 2*maxAnchor && len(s.linesWith(head)) > 0 && head != name {
			return text.Line(head)
		}
	}
	if line = text.Line(line); len(line) > maxAnchor {
		line = strings.ToValidUTF8(line[:cmp.Or(max(strings.LastIndexAny(line[:maxAnchor], " (,"), 0), maxAnchor)], "")
	}
	line, _, _ = strings.Cut(line, "|") // it would end a table's cell
	return strings.TrimRight(line, " {(,:;")
}

// declaredAt returns the name that line n declares, or "".
func (s *source) declaredAt(n int) string {
	for word := range identifiers(s.Line(n)[:min(len(s.Line(n)), 200)]) {
		if s.defines(n, word) {
			return word
		}
	}
	return ""
}
