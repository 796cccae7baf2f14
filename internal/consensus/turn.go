package consensus

import "strings"

// Role is who answers a turn.
type Role string

// The four roles, and the person who asked.
const (
	Analyst   Role = "analyst"
	Planner   Role = "planner"
	Architect Role = "architect"
	Critic    Role = "critic"
	User      Role = "user"
)

// Title is the role's name in a sentence.
func (r Role) Title() string { return strings.ToUpper(string(r[:1])) + string(r[1:]) }

// Roles lists the models' roles in a job, in the order in which they speak.
func (j Job) Roles() []Role {
	switch j {
	case Reviewing:
		return []Role{Architect, Critic}
	case AskAnalyst:
		return []Role{Analyst}
	case AskArchitect:
		return []Role{Architect}
	default:
		return []Role{Analyst, Planner, Architect, Critic}
	}
}

// Phase is the kind of turn that is due.
type Phase string

// The phases, in the order of a round.
const (
	Analysing       Phase = "analysis"
	Interviewing    Phase = "interview"
	Drafting        Phase = "planning"
	ShowingDraft    Phase = "draft_review"
	ArchitectReview Phase = "architect_review"
	CriticReview    Phase = "critic_review"
	Advising        Phase = "advice"
	Done            Phase = "complete"
)

// Turn is one role's go.
type Turn struct {
	Number int // from 1, through the whole run
	Round  int
	Phase  Phase
	Role   Role
}

var speakers = map[Phase]Role{
	Analysing:       Analyst,
	Interviewing:    User,
	Drafting:        Planner,
	ShowingDraft:    User,
	ArchitectReview: Architect,
	CriticReview:    Critic,
	Advising:        Architect,
}

// Next returns the turn that is due, or false once the loop has ended.
func (s *State) Next() (Turn, bool) {
	return Turn{Number: len(s.Events) + 1, Round: s.Round, Phase: s.Phase, Role: speakers[s.Phase]}, s.Phase != Done
}
