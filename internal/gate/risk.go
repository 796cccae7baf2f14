package gate

import "slices"

// sign is a list of kinds that must stand together: "delete" and "orders" are
// each harmless alone.
type sign []kind

// hazard is one reason for deliberate mode. Any of its signs proves it, and its
// cues are the kinds that point to it when no sign is complete.
type hazard struct {
	label string
	signs []sign
	cues  kind
}

var hazards = []hazard{
	{"authentication or security", []sign{{credential, guarding}, {role, allowing}}, credential | guarding | role | safeguard | waiving},
	{"a migration", []sign{{migration}, {moving, database}, {schema, altering | erasing, database}}, database | schema | moving},
	{"a destructive change", []sign{{destruction}, {erasing, records | database | production}}, records | schema | erasing},
	{"a production incident", []sign{{incident}, {production, failure | collapse}, {urgency, collapse}}, production | collapse | urgency | failure},
	{"personal data", []sign{{personal, handling | erasing}}, personal | people | handling},
	{"payments", []sign{{money, reckoning}}, money | reckoning},
	{"a public API break", []sign{{breakage}, {public, api | schema, altering | erasing | moving}, {api, erasing}}, api | public},
}

func (r *request) risks() []string {
	clauses := r.clauses(r.terms(riskKinds, quotation))
	exposed := withoutHarmless(clauses)
	var risks []string
	for _, h := range hazards {
		if evidence := exposed.findAny(h.signs); evidence != nil {
			risks = append(risks, r.reason(h.label, evidence...))
		}
	}
	if risks == nil {
		return r.suspicion(exposed, slices.Concat(clauses...))
	}
	return risks
}

// withoutHarmless joins the clauses, less those that only change how something
// looks or reads and those that only say where the next such change goes.
func withoutHarmless(clauses []clause) clause {
	whole := kindsOf(clauses)
	var exposed clause
	for i, c := range clauses {
		found := c.kinds()
		place := found.has(surface) && i+1 < len(clauses) && clauses[i+1].kinds().has(cosmetic)
		if (isCosmetic(found) || place) && !found.has(grave|destruction|incident|breakage) {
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

// isCosmetic takes a title or a comment for wording only where it is on a
// screen, in a file or quoted, since it may as well be a column.
func isCosmetic(found kind) bool {
	wording := found.has(content) && found.has(surface|code|quotation) || found.has(surface) && found.has(quotation)
	return found.has(cosmetic) || wording && !found.has(migration|database)
}

func (c clause) findAny(signs []sign) []hit {
	for _, s := range signs {
		if evidence := c.findAll(s); evidence != nil {
			return evidence
		}
	}
	return nil
}

// findAll returns a hit for each of the kinds, from the first place where they
// stand together, or nil.
func (c clause) findAll(kinds sign) []hit {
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
