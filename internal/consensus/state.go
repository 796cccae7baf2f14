// Package consensus is the planning loop as a state machine that does no I/O.
// Next names the turn that is due, and Apply takes its reply. The order of the
// roles, the round cap and consensus are decided here and nowhere else.
package consensus

import (
	"fmt"
	"slices"

	"ralplan/internal/plan"
)

// Job is what a run is for.
type Job string

// Planning is the whole loop. The other jobs borrow one or two of its roles.
const (
	Planning     Job = "plan"
	Reviewing    Job = "review"
	AskAnalyst   Job = "ask analyst"
	AskArchitect Job = "ask architect"
)

// Terms are fixed when a run starts.
type Terms struct {
	Job         Job    `json:"job"`
	Task        string `json:"task"`
	Context     string `json:"context,omitempty"`
	MaxRounds   int    `json:"max_rounds"`
	Interactive bool   `json:"interactive,omitempty"`
	// Deliberate is the user's own choice of mode, which overrides every signal.
	Deliberate *bool    `json:"deliberate,omitempty"`
	Risks      []string `json:"risks,omitempty"`
	// From is the plan to review, or to revise as Feedback asks.
	From     *Checked `json:"from,omitempty"`
	Feedback string   `json:"feedback,omitempty"`
	// Foreign says that From is in another tool's format.
	Foreign bool `json:"foreign,omitempty"`
}

// State is all that a run has decided so far. Only Apply changes it.
type State struct {
	Terms Terms
	Phase Phase
	Round int
	// Events are the replies so far; folding them over Terms gives this state again.
	Events []Event

	Analysis  *Analysis
	Questions []Asked
	// Draft is the Planner's latest text, whether or not it passed the checker.
	Draft *Checked
	// Versions are the texts that went to the reviewers, one a round at most.
	Versions []Version
	Findings []Finding
	Advice   *Advice
	Ending   Ending

	// Freedom says in what form the Planner may send its next plan.
	Freedom Freedom
	// Feedback is what the user has asked to have changed.
	Feedback []string
	// Coverage is where the plan deals with each of the Analyst's gaps.
	Coverage []Coverage
	// ForArchitect are the Planner's design questions of this round.
	ForArchitect []string
	// SentBack is why a reviewer has the same turn again.
	SentBack string

	repairs   int  // how often this round's draft has gone back to the Planner
	redraft   bool // the user overruled an answer that the draft assumes
	draftSeen bool // the user has let the draft go to review
}

// New returns the state of a run before its first turn.
func New(terms Terms) *State {
	s := &State{Terms: terms, Round: 1, Phase: Analysing, Freedom: WholePlan}
	switch {
	case terms.Job == AskArchitect:
		s.Phase = Advising
	case terms.Job == Reviewing:
		s.Draft = terms.From
		s.startReview()
	case terms.From != nil:
		s.Draft, s.Feedback = terms.From, []string{terms.Feedback}
		s.Phase, s.Freedom = Drafting, EditsOnly
	}
	return s
}

// Apply moves the run on by one reply, which Validate has accepted.
func (s *State) Apply(event Event) error {
	if err := s.expect(event.Reply); err != nil {
		return err
	}
	s.Events = append(s.Events, event)
	switch s.Phase {
	case Analysing:
		s.analysed(event.Analysis)
	case Interviewing:
		s.answered(event.Answer)
	case Drafting:
		s.drafted(event.Proposal, event.Checked)
	case ShowingDraft:
		s.looked(event.Look)
	case ArchitectReview, CriticReview:
		s.reviewed(event)
	case Advising:
		s.Advice = event.Advice
		s.end(Answered)
	case Done:
	}
	return nil
}

// Validate says why a reply cannot answer the turn that is due. Such a reply is
// not applied, and uses up nothing.
func (s *State) Validate(reply Reply) error {
	if err := s.expect(reply); err != nil {
		return err
	}
	switch s.Phase {
	case Analysing:
		return reply.Analysis.validate()
	case Drafting:
		return s.validateProposal(reply.Proposal)
	case ShowingDraft:
		return reply.Look.validate()
	case ArchitectReview:
		return s.validateCritique(reply.Critique)
	case CriticReview:
		return s.validateClosures(Critic, reply.Judgement.Closed)
	case Advising:
		return reply.Advice.validate()
	default:
		return nil
	}
}

func (s *State) expect(reply Reply) error {
	if s.Phase == Done || !reply.answers(s.Phase) {
		return fmt.Errorf("the reply does not answer the turn that is due (%s)", s.Phase)
	}
	return nil
}

// Mode returns the run's mode and, if that is deliberate, why.
func (s *State) Mode() (plan.Mode, []string) {
	if chosen := s.Terms.Deliberate; chosen != nil {
		if *chosen {
			return plan.Deliberate, []string{"--deliberate"}
		}
		return plan.Standard, nil
	}
	reasons := slices.Clone(s.Terms.Risks)
	if len(reasons) == 0 && s.Analysis != nil {
		for _, hazard := range s.Analysis.Hazards {
			reasons = append(reasons, fmt.Sprintf("%s (says the Analyst)", hazard))
		}
	}
	if len(reasons) == 0 {
		return plan.Standard, nil
	}
	return plan.Deliberate, reasons
}
