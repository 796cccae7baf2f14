package gate

import "slices"

// hazard is one reason for deliberate mode. A sign of it is a list of kinds
// that must all be present: "delete" and "orders" are each harmless alone.
type hazard struct {
	label string
	signs [][]kind
}

var hazards = []hazard{
	{"authentication or security", [][]kind{{security}, {credential, guarding}, {role, allowing}}},
	{"a migration", [][]kind{{migration}, {moving, database}, {schema, altering | erasing, database}}},
	{"a destructive change", [][]kind{{destruction}, {erasing, records | database | production}}},
	{"a production incident", [][]kind{{incident}, {production, failure | collapse}, {urgency, collapse}}},
	{"personal data", [][]kind{{privacy}, {personal, handling | erasing}}},
	{"payments", [][]kind{{payment}, {money, reckoning}}},
	{"a public API break", [][]kind{{breakage}, {public, api | schema, altering | erasing | moving}, {api, erasing}}},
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
		looks := found.has(cosmetic) || found.has(surface) && found.has(content|quotation) || found.has(content) && found.has(code|quotation)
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

// findAll returns a hit for each of the kinds, from the first place where they
// stand together, or nil.
func (c clause) findAll(kinds []kind) []hit {
	const nearby = 200 // bytes: a long sentence
	latest := make([]hit, len(kinds))
	for _, h := range c {
		together := true
		for i, k := range kinds {
			if h.kind.has(k) {
				latest[i] = h
			}
			together = together && latest[i].kind != 0 && h.start-latest[i].end <= nearby
		}
		if together {
			slices.SortFunc(latest, byStart)
			return slices.Compact(latest)
		}
	}
	return nil
}
