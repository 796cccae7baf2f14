package consensus

import (
	"errors"

	"ralplan/internal/plan"
)

// Advice is the Architect's answer to a direct question.
type Advice struct {
	Summary         string           `json:"summary"`
	Analysis        string           `json:"analysis" jsonschema:"with citations"`
	RootCause       string           `json:"root_cause,omitempty"`
	FailedFixes     int              `json:"failed_fixes,omitempty" jsonschema:"how many fixes have been tried and have failed"`
	Approach        *Approach        `json:"approach,omitempty" jsonschema:"after three failed fixes: is the approach itself wrong?"`
	Findings        []Raised         `json:"findings,omitempty" jsonschema:"only when asked to review work against a plan"`
	Recommendations []Recommendation `json:"recommendations,omitempty" jsonschema:"by priority, the highest first"`
	TradeOffs       []string         `json:"trade_offs,omitempty"`
	References      []plan.Citation  `json:"references,omitempty"`
}

// Recommendation is one thing to do.
type Recommendation struct {
	Action string `json:"action"`
	Effort Level  `json:"effort"`
	Impact Level  `json:"impact"`
}

// Level is a rough size.
type Level string

// Levels lists every Level.
var Levels = []Level{"low", "medium", "high"}

func (a *Advice) validate() error {
	if a.FailedFixes >= breakerRounds && a.Approach == nil {
		return errors.New("three fixes have failed: propose no fourth, and say in approach whether the approach itself is wrong")
	}
	return nil
}
