package consensus

import (
	"errors"
	"fmt"
)

// Analysis is the Analyst's reply.
type Analysis struct {
	Facts     []string   `json:"facts,omitempty" jsonschema:"what the code settles, each with a citation"`
	Gaps      []Gap      `json:"gaps,omitempty"`
	Questions []Question `json:"questions,omitempty" jsonschema:"5 at most, the weightiest first"`
	Hazards   []Hazard   `json:"high_risk,omitempty" jsonschema:"only what the change itself involves"`
}

// validate keeps a model that says nothing from passing for one that finds no gap.
func (a *Analysis) validate() error {
	if len(a.Facts)+len(a.Gaps)+len(a.Questions) == 0 {
		return errors.New("it is empty; if the request has no gap, give in facts what shows that")
	}
	return validateQuestions(a.Questions)
}

// Gap is something that the request leaves out. Its id is its position: G1, G2.
type Gap struct {
	Area Area   `json:"area"`
	Gap  string `json:"gap"`
}

// GapID names the gap at an index of Analysis.Gaps.
func GapID(index int) string { return fmt.Sprintf("G%d", index+1) }

// Area is a kind of gap.
type Area string

// Areas are the six places where the Analyst looks.
var Areas = []Area{"question", "guardrail", "scope", "assumption", "acceptance", "edge case"}

// Hazard is a kind of change that calls for deliberate mode.
type Hazard string

// Hazards lists every Hazard.
var Hazards = []Hazard{"security", "migration", "destructive change", "production incident", "personal data", "payments", "public API break"}

func (s *State) analysed(analysis *Analysis) {
	s.Analysis = analysis
	if s.Terms.Job == AskAnalyst {
		s.end(Answered)
		return
	}
	s.Phase = Drafting
	s.ask(Analyst, analysis.Questions)
}
