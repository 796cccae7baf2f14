package main

import (
	"fmt"
	"strings"

	"ralplan/internal/consensus"
	"ralplan/internal/plan"
)

const findingsInReview = 5

// review is what either reviewer writes. Until the last round its first finding
// is a blocker, which the same reviewer closes in the next.
type review struct {
	opinion, tension string
	approves         bool
	closed           []consensus.Closure
	findings         []consensus.Raised
}

func blockerID(role consensus.Role, round int) string {
	return fmt.Sprintf("%c%d", role.Title()[0], (round-1)*findingsInReview+1)
}

func (w workload) review(t turn) review {
	topic := fmt.Sprintf("the %s in round %d", t.role, t.round)
	r := review{tension: prose(topic+" on trade-offs", 300), approves: t.round == w.rounds}
	if t.round > 1 {
		r.closed = []consensus.Closure{{Finding: blockerID(t.role, t.round-1), Reason: prose("the fix for "+topic, 110)}}
	}
	for i := range findingsInReview {
		name := fmt.Sprintf("finding %d of %s", i+1, topic)
		r.findings = append(r.findings, consensus.Raised{
			Place: "Task 1", Severity: consensus.Minor, Evidence: []plan.Citation{citation("charge")},
			Problem: prose(name, 110), Cause: prose("the cause of "+name, 350), Fix: prose("the fix for "+name, 250),
		})
	}
	if !r.approves {
		r.findings[0].Severity = consensus.Major
	}
	r.opinion = prose(topic, reviewSize-len(r.markdown()))
	return r
}

func (r review) verdict() consensus.Verdict {
	if r.approves {
		return consensus.Approve
	}
	return consensus.Iterate
}

func (r review) markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "VERDICT: %s\n\n%s\n\n%s\n\n", r.verdict(), r.opinion, r.tension)
	for _, closed := range r.closed {
		fmt.Fprintf(&text, "- Closed %s: %s\n", closed.Finding, closed.Reason)
	}
	for _, f := range r.findings {
		fmt.Fprintf(&text, "- %s (%s): %s %s %s Fix: %s\n", f.Place, f.Severity, f.Problem, f.Cause, f.Evidence[0], f.Fix)
	}
	return text.String()
}

func (r review) critique() consensus.Critique {
	return consensus.Critique{Objection: r.opinion, Tension: r.tension, Closed: r.closed, Findings: r.findings}
}

func (r review) judgement() consensus.Judgement {
	return consensus.Judgement{Verdict: r.verdict(), Reason: r.opinion + " " + r.tension, Closed: r.closed, Findings: r.findings}
}
