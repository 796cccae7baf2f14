package consensus

// Reply holds the answer to one turn, in the field for that kind of turn.
type Reply struct {
	Analysis  *Analysis  `json:"analyst,omitempty"`
	Proposal  *Proposal  `json:"planner,omitempty"`
	Critique  *Critique  `json:"architect,omitempty"`
	Judgement *Judgement `json:"critic,omitempty"`
	Advice    *Advice    `json:"advice,omitempty"`
	Answer    *Answer    `json:"answer,omitempty"`
	Look      *Look      `json:"draft,omitempty"`
}

var replyFields = map[Phase]string{
	Analysing:       "analyst",
	Drafting:        "planner",
	ArchitectReview: "architect",
	CriticReview:    "critic",
	Advising:        "advice",
	Interviewing:    "answer",
	ShowingDraft:    "draft",
}

// Field is the JSON name of the field of Reply that answers this phase.
func (p Phase) Field() string { return replyFields[p] }

func (r Reply) answers(phase Phase) bool {
	return map[Phase]bool{
		Analysing:       r.Analysis != nil,
		Drafting:        r.Proposal != nil,
		ArchitectReview: r.Critique != nil,
		CriticReview:    r.Judgement != nil,
		Advising:        r.Advice != nil,
		Interviewing:    r.Answer != nil,
		ShowingDraft:    r.Look != nil,
	}[phase]
}

// Raised returns the findings that a reply brings, if it is a reviewer's.
func (r Reply) Raised() []Raised {
	switch {
	case r.Critique != nil:
		return r.Critique.Findings
	case r.Judgement != nil:
		return r.Judgement.Findings
	case r.Advice != nil:
		return r.Advice.Findings
	}
	return nil
}

// Event is a reply together with what checking it against the repository found,
// so that a journal folds to the same state however the code changes later.
type Event struct {
	Reply
	// Checked is the text that a Proposal results in.
	Checked Checked `json:"checked,omitzero"`
	// Unfounded describes each new blocker whose every citation was wrong.
	Unfounded []string `json:"unfounded,omitempty"`
}

// Checked is the body of a plan and what the checker said of it.
type Checked struct {
	Body     string   `json:"body"`
	Errors   []string `json:"errors,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}
