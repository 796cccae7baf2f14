package gate

import (
	"cmp"
	"slices"
	"strings"
)

// The words that prove nothing alone, from the most telling to the least.
const (
	stakes   = credential | role | database | production | collapse | personal | money | api
	leads    = people | records | safeguard | public
	doings   = guarding | waiving | schema | moving | erasing | urgency | failure | handling | reckoning
	everyday = routine | cosmetic | surface | tooling
)

func weight(k kind) int {
	switch {
	case k.has(stakes):
		return 3
	case k.has(leads):
		return 2
	}
	return 1
}

// suspicion finds a risk that is only implied. It weighs the cues to all hazards
// against the everyday words, and names the hazard that has the most.
func (r *request) suspicion(exposed, whole clause) []string {
	// The bar is low: care that was not needed costs tokens, and a missed risk more.
	const bar, everydayWeight, mostQuoted = 3, 2, 2
	cues := r.distinct(exposed, stakes|leads|doings)
	total := cues.weigh(riskKinds) - everydayWeight*len(r.distinct(whole, everyday))
	if total < bar || !cues.kinds().has(stakes|leads|urgency) {
		return nil
	}
	likeliest := slices.MaxFunc(hazards, func(a, b hazard) int { return cmp.Compare(cues.weigh(a.cues), cues.weigh(b.cues)) })
	cues = slices.DeleteFunc(cues, func(h hit) bool { return !h.kind.has(likeliest.cues) })
	slices.SortStableFunc(cues, func(a, b hit) int { return cmp.Compare(weight(b.kind), weight(a.kind)) })
	return []string{r.reason("possibly "+likeliest.label, cues[:min(len(cues), mostQuoted)]...)}
}

// distinct returns the first hit of each different word of the wanted kinds.
func (r *request) distinct(c clause, wanted kind) clause {
	var found clause
	seen := map[string]bool{}
	end := 0
	for _, h := range c {
		// Two vocabularies may both know a word, or a part of it.
		if !h.kind.has(wanted) || h.start < end {
			continue
		}
		end = h.end
		if word := strings.ToLower(h.in(r.text)); !seen[word] {
			seen[word], found = true, append(found, h)
		}
	}
	return found
}

func (c clause) weigh(wanted kind) int {
	total := 0
	for _, h := range c {
		if h.kind.has(wanted) {
			total += weight(h.kind)
		}
	}
	return total
}
