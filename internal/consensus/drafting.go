package consensus

import (
	"errors"
	"fmt"
	"slices"

	"ralplan/internal/plan"
)

// maxRepairs is how often in a round the checker's errors go back to the Planner.
const maxRepairs = 2

// Proposal is the Planner's reply.
type Proposal struct {
	Plan         *plan.Draft `json:"plan,omitempty" jsonschema:"a whole plan"`
	Edits        []plan.Edit `json:"edits,omitempty" jsonschema:"or changes to the current plan"`
	Gaps         []Coverage  `json:"gaps,omitempty" jsonschema:"one for each of the Analyst's gaps, once"`
	Responses    []Response  `json:"responses,omitempty" jsonschema:"one for each open blocker"`
	Questions    []Question  `json:"questions,omitempty" jsonschema:"new ones for the user, with a whole plan that assumes the recommended answers"`
	ForArchitect []string    `json:"for_architect,omitempty" jsonschema:"design questions"`
}

// Coverage accounts for one of the Analyst's gaps.
type Coverage struct {
	Gap   string `json:"gap" jsonschema:"such as G1"`
	Where string `json:"where" jsonschema:"the heading that deals with it, or why none does"`
}

// Freedom is the form in which the Planner may send a plan.
type Freedom int

// The Planner's freedoms.
const (
	WholePlan Freedom = iota // there is nothing to edit, or the approach is wrong
	EditsOnly
	EitherForm
)

func (s *State) validateProposal(p *Proposal) error {
	switch {
	case p.Plan != nil && len(p.Edits) > 0:
		return errors.New("send plan or edits, not both")
	case p.Plan == nil && s.Freedom == WholePlan:
		return errors.New("this turn needs a whole plan, in plan")
	case p.Plan != nil && s.Freedom == EditsOnly:
		return errors.New("this turn needs edits to the current plan, not a whole plan")
	case p.Plan == nil && len(p.Questions) > 0:
		return errors.New("questions go with a whole plan; with edits, add the decision to Before you approve")
	}
	unchanged := p.Plan == nil && len(p.Edits) == 0 && len(s.Versions) > 0 && s.Draft.Body == s.Latest().Body
	for _, response := range p.Responses {
		if s.finding(response.Finding) == nil {
			return fmt.Errorf("there is no finding %q", response.Finding)
		}
		if response.Stance == Fixed && unchanged {
			return fmt.Errorf("%s is called fixed, but nothing was edited", response.Finding)
		}
	}
	return validateQuestions(p.Questions)
}

func (s *State) drafted(p *Proposal, checked Checked) {
	s.Draft = &checked
	s.Coverage = append(s.Coverage, p.Gaps...)
	s.ForArchitect = append(s.ForArchitect, p.ForArchitect...)
	for _, response := range p.Responses {
		if finding := s.finding(response.Finding); finding != nil {
			finding.respond(s.Round, response)
		}
	}
	if s.Freedom == WholePlan {
		s.Freedom = EitherForm
	}
	if s.ask(Planner, p.Questions); s.Phase != Interviewing {
		s.routeDraft()
	}
}

// routeDraft sends the Planner's text where it must go next.
func (s *State) routeDraft() {
	faulty := len(s.Draft.Errors) > 0 || len(s.Owed()) > 0
	switch {
	case faulty && s.repairs < maxRepairs:
		s.repairs++
		s.Phase = Drafting
	case faulty:
		s.nextRound()
	case s.goingInCircles():
		s.end(Circling)
	case s.Terms.Interactive && !s.draftSeen:
		s.Phase = ShowingDraft
	default:
		s.startReview()
	}
}

// Owed lists the ids of the gaps and blockers that the Planner has yet to answer.
func (s *State) Owed() []string {
	var owed []string
	if s.Analysis != nil {
		for i := range s.Analysis.Gaps {
			if !slices.ContainsFunc(s.Coverage, func(c Coverage) bool { return sameID(c.Gap, GapID(i)) }) {
				owed = append(owed, GapID(i))
			}
		}
	}
	for _, blocker := range s.Blockers() {
		if blocker.Response == nil || blocker.RespondedIn <= s.Latest().Round {
			owed = append(owed, blocker.ID)
		}
	}
	return owed
}

// goingInCircles reports whether the reviewers would be shown a text that they
// have judged already, with no new dispute to hear.
func (s *State) goingInCircles() bool {
	seen := slices.ContainsFunc(s.Versions, func(v Version) bool { return v.Body == s.Draft.Body })
	return seen && !slices.ContainsFunc(s.Blockers(), func(f Finding) bool { return f.firstDisputed > s.Latest().Round })
}

func (s *State) nextRound() {
	if s.Round >= s.Terms.MaxRounds {
		s.end(OutOfRounds)
		return
	}
	s.Round++
	s.Phase, s.repairs = Drafting, 0
}
