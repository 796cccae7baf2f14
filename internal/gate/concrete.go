package gate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// signal is one sort of evidence that a request can be run as it stands, or,
// with negative weights, that it cannot.
type signal struct {
	kind          kind
	first, second int // what the first and a second, different, piece are worth
	label         string
}

// enough is more than any one signal is worth: it takes a target and an end state.
const enough = 5

var signals = [...]signal{
	{reference, 4, 0, "points to a commit or an issue"},
	{code, 3, 2, "names code"},
	{part, 2, 1, "names a target"},
	{action, 3, 1, "asks for a definite edit"},
	{number | quotation, 3, 1, "gives a value"},
	{state, 2, 1, "states the result"},
	{condition, 1, 1, "says when or where"},
	{change | mend, 1, 0, ""},
	{hedge, -4, -3, "hedged"},
	{quality, -4, -2, "a quality with no measure"},
	{openVerb, -4, -2, "open-ended work"},
	{openScope, -2, -2, "open scope"},
	{project, -2, -1, "a feature to design"},
	{complaint, -2, -1, "a symptom, not a change"},
	{wish, -1, 0, "a wish, not an instruction"},
}

// vague is every kind with a negative weight.
const vague = hedge | quality | openVerb | openScope | project | complaint | wish

// tally weighs the clauses that were added to it.
type tally struct {
	evidence [len(signals)][]hit // up to two different pieces for each signal
	found    kind
}

func (t *tally) add(s string, c clause) {
	for _, h := range c {
		t.found |= h.kind
		for i, signal := range signals {
			seen := t.evidence[i]
			if h.kind.has(signal.kind) && (len(seen) == 0 || len(seen) == 1 && !strings.EqualFold(seen[0].in(s), h.in(s))) {
				t.evidence[i] = append(seen, h)
			}
		}
	}
}

func (t *tally) score() int {
	total := 0
	for i, signal := range signals {
		if n := len(t.evidence[i]); n > 0 {
			total += signal.first + (n-1)*signal.second
		}
	}
	if !t.found.has(action | change | mend) {
		total -= 4 // a report, however exact, asks for nothing
	}
	return total
}

// concreteness weighs the signals. People give their motive first and their
// instruction last, so closing clauses that are more than enough on their own
// excuse a loose opening, unless it is a task of its own.
func (r *request) concreteness(clauses []clause) (bool, []string) {
	if plan, ok := clause(r.literals).find(planFile); ok {
		return true, []string{r.reason("names a plan", plan)}
	}
	var t tally
	excused := false
	for _, c := range slices.Backward(clauses) {
		t.add(r.text, c)
		ownTask := c.kinds().has(openVerb) && c.kinds().has(joiner)
		excused = excused && !ownTask || t.score() > enough
	}
	score := t.score()
	// No vocabulary knows every target: a full sentence that orders an edit
	// with nothing vague in it has the benefit of the doubt.
	if !t.found.has(vague) && t.found.has(action|change|state) && t.found.has(reference|code|part|number|quotation|condition|action) && isFullSentence(r.text) {
		score += 2
	}
	concrete := excused || score >= enough
	return concrete, r.explain(&t, concrete)
}

// isFullSentence reports whether s says as much as six English words do.
func isFullSentence(s string) bool {
	const word, sentence = 6, 36
	length, inWord := 0, false
	for _, c := range s {
		wasInWord := inWord
		inWord = c < utf8.RuneSelf && isTokenByte(byte(c))
		switch {
		case inWord && !wasInWord:
			length += word
		case unicode.In(c, unicode.Han, unicode.Hangul):
			length += word / 2
		case unicode.In(c, unicode.Hiragana, unicode.Katakana):
			length += word / 3
		}
		if length >= sentence {
			return true
		}
	}
	return false
}

// explain gives the reasons on the side of the verdict.
func (r *request) explain(t *tally, concrete bool) []string {
	const most = 3
	var reasons []string
	for i, signal := range signals {
		if len(t.evidence[i]) > 0 && signal.label != "" && signal.first > 0 == concrete {
			reasons = append(reasons, r.reason(signal.label, t.evidence[i]...))
		}
	}
	if !concrete && !t.found.has(reference|code|part) {
		reasons = append(reasons, "names no file, symbol or element")
	}
	if !concrete && (len(reasons) == 0 || !t.found.has(action|number|quotation|state)) {
		reasons = append(reasons, "states no result to check")
	}
	return reasons[:min(len(reasons), most)]
}

// trivial reports whether the request is one slight edit and nothing more.
func trivial(clauses []clause) bool {
	otherEdit := func(c clause) bool {
		k := c.kinds()
		return !k.has(slight) && (k.has(action|change) || k.has(mend) && k.has(reference|code|part))
	}
	found := kindsOf(clauses)
	return found.has(slight) && !found.has(vague|planFile) && !slices.ContainsFunc(clauses, otherEdit)
}
