package consensus

import (
	"fmt"
	"slices"
	"strings"

	"ralplan/internal/plan"
)

// Severity is how much a finding matters.
type Severity string

// Critical and Major findings block. Minor ones are notes for the executor.
const (
	Critical Severity = "critical"
	Major    Severity = "major"
	Minor    Severity = "minor"
)

// Blocks reports whether a finding of this severity stands in the way of consensus.
func (s Severity) Blocks() bool { return s != Minor }

// Raised is a finding as a reviewer writes it.
type Raised struct {
	Place      string          `json:"place" jsonschema:"a heading of the plan, such as Task 2"`
	Problem    string          `json:"problem" jsonschema:"one short line, for the approver"`
	Cause      string          `json:"cause,omitempty" jsonschema:"the root cause and what it leads to"`
	Evidence   []plan.Citation `json:"evidence,omitempty" jsonschema:"the code that shows it"`
	Fix        string          `json:"fix"`
	Severity   Severity        `json:"severity"`
	WhySerious string          `json:"why_serious,omitempty" jsonschema:"only for a blocker on text unchanged since the last round"`
}

// Response is the Planner's answer to a finding.
type Response struct {
	Finding string `json:"finding" jsonschema:"such as A1"`
	Stance  Stance `json:"stance"`
	Note    string `json:"note,omitempty" jsonschema:"the grounds of a dispute"`
}

// Stance is whether the Planner accepts a finding.
type Stance string

// The Planner's stances.
const (
	Fixed    Stance = "fixed"
	Disputed Stance = "disputed"
)

// Closure is a reviewer's word that a finding no longer stands.
type Closure struct {
	Finding string `json:"finding"`
	Reason  string `json:"reason"`
}

// Finding is a raised finding and its fate.
type Finding struct {
	Raised
	ID    string
	By    Role
	Round int

	Response    *Response
	RespondedIn int

	ClosedIn int // zero while it is open
	ClosedBy Role
	Reason   string

	firstDisputed int // the round of the Planner's first dispute
	survived      int // the rounds that it has outlived since the breaker last tripped
}

// Blocking reports whether the finding stands in the way of consensus now.
func (f Finding) Blocking() bool { return f.Severity.Blocks() && f.ClosedIn == 0 }

// Fate says in a few words what became of the finding.
func (f Finding) Fate() string {
	switch {
	case f.ClosedIn == 0 && !f.Severity.Blocks():
		return "note for the executor"
	case f.ClosedIn == 0 && f.stands(Disputed):
		return "open, disputed: " + f.Response.Note
	case f.ClosedIn == 0:
		return "open"
	case f.stands(Fixed):
		return fmt.Sprintf("fixed in round %d", f.ClosedIn)
	}
	return fmt.Sprintf("closed by the %s in round %d: %s", f.ClosedBy.Title(), f.ClosedIn, f.Reason)
}

func (f Finding) stands(stance Stance) bool { return f.Response != nil && f.Response.Stance == stance }

func (f *Finding) respond(round int, response Response) {
	f.Response, f.RespondedIn = &response, round
	if response.Stance == Disputed && f.firstDisputed == 0 {
		f.firstDisputed = round
	}
}

// Blockers returns the findings that stand in the way of consensus.
func (s *State) Blockers() []Finding { return blockers(s.Findings) }

func blockers(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !f.Blocking() })
}

func (s *State) finding(id string) *Finding {
	if i := slices.IndexFunc(s.Findings, func(f Finding) bool { return sameID(f.ID, id) }); i >= 0 {
		return &s.Findings[i]
	}
	return nil
}

func sameID(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) }

// record closes and raises findings as a reviewer says.
func (s *State) record(by Role, closed []Closure, raised []Raised) {
	for _, closure := range closed {
		if f := s.finding(closure.Finding); f != nil && f.ClosedIn == 0 {
			f.ClosedIn, f.ClosedBy, f.Reason = s.Round, by, closure.Reason
		}
	}
	count := 0
	for _, f := range s.Findings {
		if f.By == by {
			count++
		}
	}
	for i, r := range raised {
		id := fmt.Sprintf("%c%d", by.Title()[0], count+i+1)
		s.Findings = append(s.Findings, Finding{Raised: r, ID: id, By: by, Round: s.Round})
	}
}

func (s *State) validateClosures(by Role, closed []Closure) error {
	for _, closure := range closed {
		switch f := s.finding(closure.Finding); {
		case f == nil:
			return fmt.Errorf("there is no finding %q to close", closure.Finding)
		case by != Critic && f.By != by:
			return fmt.Errorf("%s is the Critic's, and only the Critic may close it", f.ID)
		case strings.TrimSpace(closure.Reason) == "":
			return fmt.Errorf("closing %s needs a reason", f.ID)
		}
	}
	return nil
}
