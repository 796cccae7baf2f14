package consensus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ralplan/internal/plan"
)

// breakerRounds is how many rounds a blocker survives, or how many fixes fail,
// before the approach itself is questioned.
const breakerRounds = 3

// Critique is the Architect's review.
type Critique struct {
	Objection  string    `json:"objection,omitempty" jsonschema:"the strongest case against the chosen option"`
	Tension    string    `json:"tension,omitempty" jsonschema:"a real trade-off"`
	Synthesis  string    `json:"synthesis,omitempty"`
	Violations []string  `json:"violations,omitempty" jsonschema:"deliberate mode: where the plan breaks its own principles"`
	Answers    []string  `json:"answers,omitempty" jsonschema:"to the Planner's design questions"`
	Closed     []Closure `json:"closed,omitempty" jsonschema:"your findings that no longer stand"`
	Findings   []Raised  `json:"findings,omitempty" jsonschema:"new ones only"`
	Approach   *Approach `json:"approach,omitempty" jsonschema:"only when the circuit breaker has tripped"`
}

// Approach is the Architect's answer to the circuit breaker.
type Approach struct {
	Why   string `json:"why"`
	Wrong bool   `json:"wrong"`
}

// Judgement is the Critic's review.
type Judgement struct {
	Closed   []Closure `json:"closed,omitempty" jsonschema:"any findings that no longer stand"`
	Findings []Raised  `json:"findings,omitempty" jsonschema:"new ones only"`
	Reason   string    `json:"reason" jsonschema:"one or two sentences"`
	Verdict  Verdict   `json:"verdict"`
}

// Verdict is the Critic's word on a version.
type Verdict string

// The verdicts.
const (
	Approve Verdict = "approve"
	Iterate Verdict = "iterate" // the Planner sends edits
	Reject  Verdict = "reject"  // the Planner may start over
)

// Version is a text that went to the reviewers, and what they made of it.
type Version struct {
	Checked
	Round    int
	Critique *Critique
	Verdict  Verdict // empty until the round ends
	Reason   string
}

// Latest returns the last version that went to the reviewers. There must be one.
func (s *State) Latest() *Version { return &s.Versions[len(s.Versions)-1] }

// Previous returns the version before the latest, or nil.
func (s *State) Previous() *Version {
	if len(s.Versions) < 2 {
		return nil
	}
	return &s.Versions[len(s.Versions)-2]
}

// Tripped returns the blockers that have tripped the circuit breaker.
func (s *State) Tripped() []Finding {
	return slices.DeleteFunc(s.Blockers(), func(f Finding) bool { return f.survived < breakerRounds })
}

// OwesObjection reports whether the Architect must argue against the chosen
// option. Its earlier case stands for as long as the plan is only edited.
func (s *State) OwesObjection() bool { return s.Previous() == nil || s.Previous().Verdict == Reject }

func (s *State) startReview() {
	s.Versions = append(s.Versions, Version{Checked: *s.Draft, Round: s.Round})
	s.Phase = ArchitectReview
}

func (s *State) validateCritique(c *Critique) error {
	switch {
	case s.OwesObjection() && (strings.TrimSpace(c.Objection) == "" || strings.TrimSpace(c.Tension) == ""):
		return errors.New("this review needs an objection and a tension")
	case len(s.Tripped()) > 0 && c.Approach == nil:
		return errors.New("the circuit breaker has tripped: say in approach whether the approach itself is wrong")
	}
	return s.validateClosures(Architect, c.Closed)
}

// reviewed takes a review, unless it is flawed and has not gone back yet.
func (s *State) reviewed(event Event) {
	if flaws := s.flaws(event); len(flaws) > 0 && s.SentBack == "" {
		s.SentBack = strings.Join(flaws, "; ")
		return
	}
	s.SentBack = ""
	if s.Phase == ArchitectReview {
		s.critiqued(*event.Critique)
	} else {
		s.judged(event.Judgement)
	}
}

// flaws lists where a review contradicts itself or lacks grounds.
func (s *State) flaws(event Event) []string {
	flaws := slices.Clone(event.Unfounded)
	open := 0
	for _, raised := range event.Raised() {
		if !raised.Severity.Blocks() {
			continue
		}
		open++
		if previous := s.Previous(); previous != nil && raised.WhySerious == "" && sameAt(raised.Place, previous.Body, s.Latest().Body) {
			flaws = append(flaws, fmt.Sprintf("%s has not changed since the last round, so a new blocker on it needs why_serious", raised.Place))
		}
	}
	if s.Phase != CriticReview {
		return flaws
	}
	var left []string
	for _, blocker := range s.Blockers() {
		if !slices.ContainsFunc(event.Judgement.Closed, func(c Closure) bool { return sameID(c.Finding, blocker.ID) }) {
			left = append(left, blocker.ID)
		}
	}
	switch verdict := event.Judgement.Verdict; {
	case verdict == Approve && len(left) > 0:
		flaws = append(flaws, "the verdict is approve, but nobody has closed "+strings.Join(left, ", "))
	case verdict == Approve && open > 0:
		flaws = append(flaws, "the verdict is approve, but the review raises a blocker")
	case verdict != Approve && open+len(left) == 0:
		flaws = append(flaws, fmt.Sprintf("the verdict is %s, but no critical or major finding is open", verdict))
	}
	return flaws
}

// sameAt reports whether two bodies both have a section, with the same text.
func sameAt(place, a, b string) bool {
	inA, found := plan.SectionText(a, place)
	inB, _ := plan.SectionText(b, place)
	return found && inA == inB
}

func (s *State) critiqued(c Critique) {
	if !s.OwesObjection() {
		earlier := s.Previous().Critique
		c.Objection = cmp.Or(c.Objection, earlier.Objection)
		c.Tension = cmp.Or(c.Tension, earlier.Tension)
		c.Synthesis = cmp.Or(c.Synthesis, earlier.Synthesis)
	}
	tripped := s.Tripped()
	for _, blocker := range tripped {
		s.finding(blocker.ID).survived = 0
	}
	s.record(Architect, c.Closed, c.Findings)
	s.Latest().Critique, s.ForArchitect = &c, nil
	s.Phase = CriticReview
	if len(tripped) > 0 && c.Approach != nil && c.Approach.Wrong {
		// There is nothing for the Critic to judge in a text that must be thrown away.
		s.endRound(Reject, c.Approach.Why, WholePlan)
	}
}

func (s *State) judged(j *Judgement) {
	s.record(Critic, j.Closed, j.Findings)
	switch {
	case j.Verdict == Reject:
		s.endRound(Reject, j.Reason, EitherForm)
	case j.Verdict == Approve && len(s.Blockers()) == 0 && len(s.Latest().Errors) == 0:
		s.endRound(Approve, j.Reason, EditsOnly)
	default:
		s.endRound(Iterate, j.Reason, EditsOnly)
	}
}

func (s *State) endRound(verdict Verdict, reason string, freedom Freedom) {
	s.Latest().Verdict, s.Latest().Reason, s.Freedom = verdict, reason, freedom
	if verdict == Approve {
		s.end(Agreed)
		return
	}
	for i := range s.Findings {
		s.Findings[i].survived++
	}
	s.nextRound()
}
