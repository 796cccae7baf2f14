package consensus

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxQuestions is how many of one reply's questions reach the user. The
// recommended answers to the rest are assumed.
const maxQuestions = 5

// Question is a preference or a decision of scope, which only the user can give.
type Question struct {
	Question    string   `json:"question" jsonschema:"a preference or a scope decision, never a fact of the code"`
	Options     []string `json:"options"`
	Recommended string   `json:"recommended" jsonschema:"one of the options"`
}

// Asked is a question and what became of it.
type Asked struct {
	Question
	By      Role
	Answer  string // empty until the user has answered
	Assumed bool   // never put to the user
}

// Answer is the user's reply to a question.
type Answer struct {
	Answer string `json:"answer" jsonschema:"one of the options, or the user's own words"`
}

// Look is the user's reply to the draft.
type Look struct {
	Choice   Choice `json:"choice"`
	Feedback string `json:"feedback,omitempty" jsonschema:"what to change"`
}

// Choice is what the user wants done with the draft.
type Choice string

// The choices on a draft.
const (
	Proceed        Choice = "proceed"
	RequestChanges Choice = "request changes"
	SkipReview     Choice = "skip review"
)

// Question returns the index in Questions of the one that awaits an answer, or -1.
func (s *State) Question() int {
	return slices.IndexFunc(s.Questions, func(q Asked) bool { return !q.Assumed && q.Answer == "" })
}

// Assumptions returns the questions that a plan sent with proposal must list
// under "Before you approve", since nobody answers them.
func (s *State) Assumptions(proposal *Proposal) []Question {
	var assumed []Question
	for _, asked := range s.withQuestions(Planner, proposal.Questions) {
		if asked.Assumed {
			assumed = append(assumed, asked.Question)
		}
	}
	return assumed
}

// withQuestions returns the questions so far, followed by those that are new.
func (s *State) withQuestions(by Role, questions []Question) []Asked {
	all := slices.Clone(s.Questions)
	for i, question := range questions {
		if !slices.ContainsFunc(all, func(q Asked) bool { return q.Question.Question == question.Question }) {
			all = append(all, Asked{Question: question, By: by, Assumed: !s.Terms.Interactive || i >= maxQuestions})
		}
	}
	return all
}

// ask starts an interview if any of the questions is for the user.
func (s *State) ask(by Role, questions []Question) {
	s.Questions = s.withQuestions(by, questions)
	if s.Question() >= 0 {
		s.Phase = Interviewing
	}
}

func (s *State) answered(answer *Answer) {
	asked := &s.Questions[s.Question()]
	if asked.Answer = strings.TrimSpace(answer.Answer); asked.Answer == "" {
		asked.Answer = asked.Recommended
	}
	if asked.By == Planner && asked.Answer != asked.Recommended {
		s.redraft = true
		s.Feedback = append(s.Feedback, asked.Question.Question+" "+asked.Answer)
	}
	switch {
	case s.Question() >= 0:
	case asked.By == Analyst:
		s.Phase = Drafting
	case s.redraft:
		s.redraftForUser()
	default:
		s.routeDraft()
	}
}

func (s *State) looked(look *Look) {
	switch look.Choice {
	case RequestChanges:
		s.Feedback = append(s.Feedback, look.Feedback)
		s.redraftForUser()
	case SkipReview:
		s.end(Skipped)
	case Proceed:
		s.draftSeen = true
		s.startReview()
	}
}

// redraftForUser gives the Planner another turn, which costs no round.
func (s *State) redraftForUser() {
	s.Phase, s.redraft, s.repairs = Drafting, false, 0
}

func (l *Look) validate() error {
	if l.Choice == RequestChanges && strings.TrimSpace(l.Feedback) == "" {
		return errors.New("feedback must say what to change")
	}
	return nil
}

func validateQuestions(questions []Question) error {
	for _, q := range questions {
		if strings.TrimSpace(q.Recommended) == "" {
			return fmt.Errorf("the question %q needs a recommended answer", q.Question)
		}
	}
	return nil
}
