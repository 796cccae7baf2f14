package main

import (
	"fmt"
	"slices"
	"strings"

	"ralplan/internal/modeltest"
)

// maxSteps is more than any turn takes, unless a tool fails to give what it was asked for.
const maxSteps = 8

// model is the part of the simulated model that is the same for every contender.
type model struct {
	workload
	// written is the turns that have produced their plan or review, in order.
	written []turn
	failure error
}

// missing returns the first batch of what a turn needs, less what its context holds.
func (m *model) missing(r modeltest.Request, t turn) []need {
	if r.Steps > maxSteps {
		m.failure = fmt.Errorf("the %s never got what it asked for: %+v", t.role, r.Results[len(r.Results)-1])
		return nil
	}
	seen := functionsIn(r)
	held := func(n need) bool {
		switch {
		case n.plan:
			return r.Holds(ending(t.version())) && r.Holds(lastWords)
		case n.search != "":
			return r.Holds(n.search)
		}
		for i := range functionsInFile {
			if !seen[functionName(n.file, i)] {
				return false
			}
		}
		return true
	}
	for _, batch := range m.needs(t) {
		if batch = slices.DeleteFunc(batch, held); len(batch) > 0 {
			return batch
		}
	}
	return nil
}

// functionsIn returns the functions whose declarations a context holds.
func functionsIn(r modeltest.Request) map[string]bool {
	seen := map[string]bool{}
	for _, block := range r.Blocks {
		for rest := range strings.SplitSeq(block.JSON, "func ") {
			if name, _, found := strings.Cut(rest, "(id string)"); found {
				seen[name] = true
			}
		}
	}
	return seen
}

// finished reports whether every round was played, and none twice.
func (m *model) finished() error {
	if m.failure == nil && len(m.written) != 3*m.rounds {
		return fmt.Errorf("the model wrote %v, where %d rounds were due", m.written, m.rounds)
	}
	return m.failure
}
