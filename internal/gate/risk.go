package gate

import "slices"

// hazard is one reason for deliberate mode. A sign of it is a list of kinds
// that must all be present: "delete" and "orders" are each harmless alone.
type hazard struct {
	label string
	signs [][]kind
}

var hazards = []hazard{
	{"authentication or security", [][]kind{{security}, {credential, guarding}}},
	{"a migration", [][]kind{{migration}, {moving, database | records | production}, {schema, altering | erasing, database}}},
	{"a destructive change", [][]kind{{destruction}, {erasing, records | database | production}}},
	{"a production incident", [][]kind{{incident}, {production, failure}}},
	{"personal data", [][]kind{{privacy}, {personal, handling | erasing}}},
	{"payments", [][]kind{{payment}, {money, reckoning}}},
	{"a public API break", [][]kind{{breakage}, {public, api, altering | erasing | moving}}},
}

func (r *request) risks() []string {
	exposed := withoutHarmless(r.clauses(r.terms(riskKinds, quotation)))
	var risks []string
	for _, h := range hazards {
		for _, sign := range h.signs {
			if evidence := exposed.findAll(sign); evidence != nil {
				risks = append(risks, r.reason(h.label, evidence...))
				break
			}
		}
	}
	return risks
}

// withoutHarmless joins the clauses, less those that only change how something
// looks or reads and those that only say where such a change goes.
func withoutHarmless(clauses []clause) clause {
	whole := clause(slices.Concat(clauses...)).kinds()
	var exposed clause
	for _, c := range clauses {
		found := c.kinds()
		looks := found.has(cosmetic) || found.has(surface) && found.has(quotation)
		place := whole.has(cosmetic) && found.has(surface)
		if (looks || place) && !found.has(grave|destruction|incident|breakage) {
			continue
		}
		for _, h := range c {
			// Moving to another test runner or framework moves no data.
			if h.kind.has(migration) && found.has(tooling) && !whole.has(database|records) {
				continue
			}
			exposed = append(exposed, h)
		}
	}
	return exposed
}

// findAll returns a hit for each of the kinds, or nil if one is missing.
func (c clause) findAll(kinds []kind) []hit {
	var hits []hit
	for _, k := range kinds {
		h, ok := c.find(k)
		if !ok {
			return nil
		}
		hits = append(hits, h)
	}
	slices.SortFunc(hits, byStart)
	return slices.Compact(hits)
}
