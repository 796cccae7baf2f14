package gate

import "slices"

// shape returns the clauses with their signs of definite and indefinite work.
func (r *request) shape() []clause {
	prose := *r
	prose.literals = r.names()
	clauses := prose.clauses(prose.terms(shapeKinds, code|quotation))
	measured := kindsOf(clauses).has(number)
	for i, c := range clauses {
		for j, h := range c {
			// "Reduce" is an edit with a figure, and a hope without one.
			if h.kind.has(scaling) && measured {
				c[j].kind = action
			} else if h.kind.has(scaling) {
				c[j].kind = quality
			}
		}
		clauses[i] = c.withoutPurpose()
	}
	return clauses
}

// names returns the literals, less the products that only look like code or numbers.
func (r *request) names() []hit {
	productEnds := map[int]int{}
	for _, h := range english().scan(r.text, ordinary) {
		productEnds[h.start] = h.end
	}
	return slices.DeleteFunc(slices.Clone(r.literals), func(h hit) bool { return productEnds[h.start] >= h.end })
}

// withoutPurpose drops the vague words after "so that": why a change is wanted
// need not be exact.
func (c clause) withoutPurpose() clause {
	start, found := c.find(purpose)
	if !found {
		return c
	}
	return slices.DeleteFunc(c, func(h hit) bool { return h.start > start.start && h.kind.has(vague&^hedge) })
}
