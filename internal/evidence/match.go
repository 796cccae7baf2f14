package evidence

import (
	"strings"
	"unicode/utf8"

	"ralplan/internal/repo"
)

// maxLead is how far into its line the name of a definition can start.
const maxLead = 100

// hit is one occurrence of a term.
type hit struct {
	line      int32
	term      termID
	isDefined bool // it is in the name of a definition
}

// match finds the query's terms in one pass over text, and counts its lines.
func (q *query) match(text string, isCode bool) (hits []hit, lines int) {
	classes := classOf()
	line, lineStart, previous := int32(1), 0, -1
	for i := 0; i < len(text); {
		if classes[text[i]] == other {
			if text[i] == '\n' {
				line, lineStart = line+1, i+1
			}
			i++
			continue
		}
		start, first, words := i, len(hits), 0
		for i < len(text) && classes[text[i]] != other {
			end := wordEnd(classes, text, i)
			w := text[i:end]
			if i = max(end, i+1); w == "" {
				continue
			}
			words++
			id, found := termID(0), false
			if len(w) > 1 && q.likely[sketch(w)] {
				id, found = q.words[hash(w)]
			}
			if !found {
				previous = -1
				continue
			}
			hits = append(hits, hit{line: line, term: id})
			if previous >= 0 {
				if pair, ok := q.phrases[[2]termID{termID(previous), id}]; ok {
					hits = append(hits, hit{line: line, term: pair})
				}
			}
			previous = int(id)
		}
		if len(hits) == first {
			continue
		}
		if words > 1 {
			if id, ok := q.identifiers[hash(text[start:i])]; ok {
				hits = append(hits, hit{line: line, term: id})
			}
		}
		if isCode && isDefinition(text, lineStart, start, i) {
			for k := first; k < len(hits); k++ {
				hits[k].isDefined = true
			}
		}
	}
	return hits, int(line)
}

func isDefinition(text string, lineStart, start, end int) bool {
	if start-lineStart > maxLead || start > lineStart && strings.IndexByte(" \t*&:.", text[start-1]) < 0 {
		return false
	}
	after, _, _ := strings.Cut(text[end:min(end+2*maxLead, len(text))], "\n")
	return repo.Defines(text[lineStart:start], after)
}

// matchNative finds the task's own Korean, Japanese or Chinese, as in comments.
func (q *query) matchNative(text string) []hit {
	var hits []hit
	line, previous := int32(1), rune(0)
	for _, r := range text {
		if r == '\n' {
			line++
		} else if previous >= utf8.RuneSelf {
			if id, ok := q.natives[[2]rune{previous, r}]; ok {
				hits = append(hits, hit{line: line, term: id})
			}
		}
		previous = r
	}
	return hits
}
