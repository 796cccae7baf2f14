package gate

import (
	"slices"
	"strings"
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
	{file | symbol, 3, 2, "names code"},
	{part, 2, 1, "names a target"},
	{action, 3, 1, "asks for a definite edit"},
	{number | quotation, 3, 1, "gives a value"},
	{state, 2, 1, "states the result"},
	{condition, 1, 1, "says when or where"},
	{change, 1, 0, ""},
	{hedge, -4, -3, "hedged"},
	{quality, -4, -2, "a quality with no measure"},
	{openVerb, -4, -2, "open-ended work"},
	{openScope, -2, -2, "open scope"},
	{project, -2, -1, "a feature to design"},
	{complaint, -2, -1, "a symptom, not a change"},
	{softener, -1, 0, ""},
}

// tally holds up to two different pieces of evidence for each signal.
type tally [len(signals)][]hit

func (t *tally) add(s string, c clause) {
	for _, h := range c {
		for i, signal := range signals {
			seen := t[i]
			if h.kind.has(signal.kind) && (len(seen) == 0 || len(seen) == 1 && !strings.EqualFold(s[seen[0].start:seen[0].end], s[h.start:h.end])) {
				t[i] = append(seen, h)
			}
		}
	}
}

func (t *tally) score() int {
	total := 0
	for i, signal := range signals {
		if len(t[i]) > 0 {
			total += signal.first + (len(t[i])-1)*signal.second
		}
	}
	return total
}

// shape returns the clauses with their signs of definite and indefinite work.
func (r *request) shape() []clause {
	// A product's name looks like a symbol or a number, and is neither.
	products := map[int]int{}
	for _, h := range english().scan(r.text, product) {
		products[h.start] = h.end
	}
	prose := *r
	prose.literals = slices.DeleteFunc(slices.Clone(r.literals), func(h hit) bool { return products[h.start] >= h.end })
	return prose.clauses(prose.terms(shapeKinds, file|symbol|quotation))
}

// concreteness weighs the signals. People give their motive first and their
// instruction last, so closing clauses that are more than enough on their own
// excuse a loose opening.
func (r *request) concreteness(clauses []clause) (bool, []string) {
	if plan, ok := clause(r.literals).find(planFile); ok {
		return true, []string{r.reason("names a plan", plan)}
	}
	var t tally
	concrete := false
	for i, c := range slices.Backward(clauses) {
		t.add(r.text, c)
		concrete = concrete || t.score() > enough+1 || i == 0 && t.score() >= enough
	}
	return concrete, r.explain(&t, clause(slices.Concat(clauses...)).kinds(), concrete)
}

// explain gives the reasons on the side of the verdict.
func (r *request) explain(t *tally, found kind, concrete bool) []string {
	const most = 3
	var reasons []string
	for i, signal := range signals {
		if len(t[i]) > 0 && signal.label != "" && signal.first > 0 == concrete {
			evidence := slices.SortedFunc(slices.Values(t[i]), byStart)
			reasons = append(reasons, r.reason(signal.label, evidence...))
		}
	}
	if !concrete && !found.has(reference|file|symbol|part) {
		reasons = append(reasons, "names no file, symbol or element")
	}
	if !concrete && (len(reasons) == 0 || !found.has(action|number|quotation|state)) {
		reasons = append(reasons, "states no result to check")
	}
	return reasons[:min(len(reasons), most)]
}

// trivial reports whether the request is one slight edit and nothing more.
func trivial(clauses []clause) bool {
	var found kind
	edits := 0
	for _, c := range clauses {
		found |= c.kinds()
		if c.kinds().has(action | change | slight) {
			edits++
		}
	}
	return found.has(slight) && edits <= 2 && !found.has(hedge|quality|openVerb|openScope|project|planFile)
}
