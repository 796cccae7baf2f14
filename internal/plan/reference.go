package plan

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"ralplan/internal/markdown"
	"ralplan/internal/text"
)

// Range is a run of bytes in a line.
type Range struct{ Start, End int }

func (r Range) shift(by int) Range { return Range{r.Start + by, r.End + by} }

// Reference is something in a line that has the shape of a path. Whether it is
// one, only a repository can tell.
type Reference struct {
	Citation
	Symbol  string // as in "a.go#Charge" or "a.py::test_retry"
	Quoted  bool   // written as code or as a link, not as a bare word
	Link    bool
	At      Range // of all of it in the raw line, the anchor and its brackets included
	Numbers Range // of its line numbers
}

var (
	pathShape    = text.Pattern(`^(?:[A-Za-z]:)?[\pL\pM\pN_./@~+*$%{}<>\[\]()-]+$`)
	extension    = text.Pattern(`[^./]\.[A-Za-z][A-Za-z0-9_]{0,11}$|(?:^|/)\.[A-Za-z][\w.-]+$|(?i:(?:^|/)(?:make|docker|just|gem|rake|proc|jenkins)file)$`)
	symbolSuffix = text.Pattern(`(?:#|::?)([A-Za-z_][\w.:]*)(?:\(\))?$`)
	linkTarget   = text.Pattern(`\]\(([^\s()]+)\)`)
	bareWord     = text.Pattern(`(?:[A-Za-z][A-Za-z+]*://\S*|(?:[A-Za-z]:)?[\w./\\@~*$-]*[\w*]\.[A-Za-z]\w*(?:(?::L?|#L)\d+(?:[-–~]L?\d+)?)?)`)
	lineWords    = text.Pattern(`(?i)^[*\s]{0,3}(?:[,(（]|at |의|の|的)?\s?(?:(?:lines?|L|第|라인)[\s:]?(\d{1,9})(?:\s?[-–~〜]\s?L?(\d{1,9}))?|(\d{1,9})(?:[-–~〜](\d{1,9}))?\s?(?:行目|행|번째\s?줄|번\s?줄))`)
)

// References returns the paths that a line names: as code, as links and as bare words.
func References(line markdown.Line) []Reference {
	if !line.Prose() || !strings.ContainsAny(line.Raw, "./`") {
		return nil
	}
	var references []Reference
	spans := markdown.Spans(line.Raw)
	for i := 0; i < len(spans); i++ {
		span := spans[i]
		anchor, anchored := anchorAfter(line.Raw, spans[i:])
		r, ok := readReference(span.Text, span.Start+strings.Index(line.Raw[span.Start:], span.Text), anchored)
		if !ok {
			continue
		}
		r.Quoted, r.At = true, Range{span.Start, span.End}
		if anchored && r.Line > 0 {
			_, bracket := utf8.DecodeRuneInString(line.Raw[anchor.End:])
			r.Anchor, r.At.End = anchor.Text, anchor.End+bracket
			i++
		}
		references = append(references, r)
	}
	references = append(references, unquoted(markdown.WithoutCode(line.Raw))...)
	slices.SortFunc(references, func(a, b Reference) int { return a.At.Start - b.At.Start })
	for i := range references {
		references[i].readLineWords(line.Raw)
	}
	return references
}

// unquoted returns the links and bare paths of a line whose code is blanked.
func unquoted(text string) []Reference {
	var references []Reference
	if strings.Contains(text, "](") {
		blanked := []byte(text)
		for _, match := range linkTarget().FindAllStringSubmatchIndex(text, -1) {
			if r, ok := readReference(text[match[2]:match[3]], match[2], false); ok {
				if unescaped, err := url.PathUnescape(r.Path); err == nil {
					r.Path = CleanPath(unescaped)
				}
				r.Quoted, r.Link, r.Symbol, r.At = true, true, "", Range{match[2], match[3]}
				references = append(references, r)
			}
			copy(blanked[match[0]:], strings.Repeat(" ", match[1]-match[0]))
		}
		text = string(blanked)
	}
	if !hasInnerDot(text) {
		return references
	}
	for _, match := range bareWord().FindAllStringIndex(text, -1) {
		word := strings.TrimLeft(text[match[0]:match[1]], "*")
		start := match[1] - len(word)
		if r, ok := readReference(word, start, false); ok {
			r.At = Range{start, match[1]}
			references = append(references, r)
		}
	}
	return references
}

// hasInnerDot spares most sentences a regular expression.
func hasInnerDot(text string) bool {
	for i := 1; i+1 < len(text); i++ {
		if next := text[i+1] | 0x20; text[i] == '.' && 'a' <= next && next <= 'z' {
			return true
		}
	}
	return false
}

// readReference reads a word that stands at offset in its line. Only with an
// anchor beside it can a path hold spaces, or lack both folder and extension.
func readReference(word string, offset int, anchored bool) (Reference, bool) {
	if len(word) > 1024 || strings.Contains(word, "://") {
		return Reference{}, false
	}
	var r Reference
	r.Citation, r.Numbers = ParseCitation(word)
	r.Numbers = r.Numbers.shift(offset)
	if anchored && r.Line > 0 && pathShape().MatchString(strings.ReplaceAll(r.Path, " ", "")) {
		return r, true
	}
	if r.Line == 0 && strings.ContainsAny(r.Path, "#:") {
		if match := symbolSuffix().FindStringSubmatchIndex(r.Path); match != nil {
			r.Path, r.Symbol = r.Path[:match[0]], r.Path[match[2]:match[3]]
		}
	}
	if !pathShape().MatchString(r.Path) || strings.Trim(r.Path, "./*") == "" {
		return Reference{}, false
	}
	return r, extension().MatchString(path.Base(r.Path)) || strings.Contains(r.Path, "/")
}

// readLineWords takes in a "line 12" or "第12行" that follows the path.
func (r *Reference) readLineWords(line string) {
	after := line[r.At.End:min(len(line), r.At.End+48)]
	if r.Line > 0 || !strings.ContainsAny(after, "0123456789") {
		return
	}
	match := lineWords().FindStringSubmatchIndex(after)
	if match == nil {
		return
	}
	if match[2] < 0 {
		match = match[4:]
	}
	lines, numbers := linesAt(after, match)
	r.Line, r.To, r.Numbers = lines.Line, lines.To, numbers.shift(r.At.End)
	r.At.End += numbers.End
}
