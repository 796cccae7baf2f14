package gate

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ralplan/internal/text"
)

// request is a text that is ready to be scanned.
type request struct {
	text     string
	literals []hit
	lexicons []*lexicon
}

// hit is a piece of a request that means something.
type hit struct {
	kind       kind
	start, end int
}

func (h hit) in(s string) string { return s[h.start:h.end] }

// clause is the hits between two punctuation marks or joiners.
type clause []hit

func read(raw string) *request {
	s := unwrap(normalize(raw))
	return &request{text: s, literals: literals(s), lexicons: lexiconsFor(s)}
}

// normalize gives full-width, half-width and decomposed characters their usual
// form, and drops invisible ones.
func normalize(s string) string {
	visible := strings.Map(func(r rune) rune {
		if r == '\r' || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, s)
	return strings.TrimSpace(norm.NFKC.String(visible))
}

// unwrap removes quotation marks that enclose all of s.
func unwrap(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if closing := closingQuote(first); closing != "" {
		if inner, rest, closed := strings.Cut(s[size:], closing); closed && rest == "" {
			return strings.TrimSpace(inner)
		}
	}
	return s
}

// terms finds the wanted kinds in every language of the request, in order,
// except within the literals of the opaque kinds.
func (r *request) terms(wanted, opaque kind) []hit {
	visible := []byte(r.text)
	for _, literal := range r.literals {
		if literal.kind.has(opaque) {
			for i := literal.start; i < literal.end; i++ {
				visible[i] = 0
			}
		}
	}
	var hits []hit
	for _, l := range r.lexicons {
		hits = append(hits, l.scan(string(visible), wanted)...)
	}
	slices.SortStableFunc(hits, byStart)
	return hits
}

func byStart(a, b hit) int { return cmp.Compare(a.start, b.start) }

// clauses groups the terms, together with the literals, by clause.
func (r *request) clauses(terms []hit) []clause {
	hits := slices.Concat(r.literals, terms)
	slices.SortStableFunc(hits, byStart)
	var clauses []clause
	first, end := 0, 0
	for i, h := range hits {
		if i > first && h.start >= end && (hits[i-1].kind.has(joiner|pause) || strings.ContainsAny(r.text[end:h.start], ",;:.!?\n、。")) {
			clauses, first = append(clauses, hits[first:i]), i
		}
		end = max(end, h.end)
	}
	return append(clauses, hits[first:])
}

func (c clause) kinds() kind {
	var all kind
	for _, h := range c {
		all |= h.kind
	}
	return all
}

func kindsOf(clauses []clause) kind {
	var all kind
	for _, c := range clauses {
		all |= c.kinds()
	}
	return all
}

// find returns the first hit of any of the kinds.
func (c clause) find(k kind) (hit, bool) {
	i := slices.IndexFunc(c, func(h hit) bool { return h.kind.has(k) })
	if i < 0 {
		return hit{}, false
	}
	return c[i], true
}

// reason is a label with the words that it rests on: `hedged ("somehow")`.
func (r *request) reason(label string, evidence ...hit) string {
	const longest = 40
	quoted := make([]string, len(evidence))
	for i, h := range slices.SortedFunc(slices.Values(evidence), byStart) {
		piece := []rune(text.Printable(text.Line(unwrap(h.in(r.text)))))
		if len(piece) > longest {
			piece = append(piece[:longest-1], '…')
		}
		quoted[i] = `"` + string(piece) + `"`
	}
	return label + " (" + strings.Join(quoted, ", ") + ")"
}
