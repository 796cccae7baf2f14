package tui

import (
	"fmt"

	"ralplan/internal/consensus"
	"ralplan/internal/prose"
)

// advice adds the Architect's answer to a question.
func (s *sheet) advice(a *consensus.Advice) {
	s.passage("Summary", a.Summary)
	if a.Approach != nil {
		verdict := "The approach itself is sound."
		if a.Approach.Wrong {
			verdict = "The approach itself is wrong."
		}
		s.heading("Circuit Breaker")
		s.line(2, in(yellow, verdict+" "))
		s.blocks(prose.Blocks(a.Approach.Why))
	}
	s.passage("Analysis", a.Analysis)
	s.passage("Root Cause", a.RootCause)
	var findings, references []string
	for _, f := range a.Findings {
		findings = append(findings, fmt.Sprintf("**%s, %s:** %s Fix: %s", f.Severity, f.Place, f.Problem, f.Fix))
	}
	s.list("Findings", findings)
	if len(a.Recommendations) > 0 {
		s.heading("Recommendations")
	}
	for i, r := range a.Recommendations {
		s.hang(in(faint, fmt.Sprintf("  %d. ", i+1)), s.markdown(r.Action))
		s.line(5, in(faint, fmt.Sprintf("%s effort · %s impact", r.Effort, r.Impact)))
	}
	s.list("Trade-offs", a.TradeOffs)
	for _, citation := range a.References {
		references = append(references, citation.String())
	}
	s.list("References", references)
}

func (s *sheet) passage(title, markdown string) {
	if markdown != "" {
		s.heading(title)
		s.blocks(prose.Blocks(markdown))
	}
}

var areaTitles = map[consensus.Area]string{
	"question": "Missing Questions", "guardrail": "Undefined Guardrails", "scope": "Scope Risks",
	"assumption": "Unvalidated Assumptions", "acceptance": "Missing Acceptance Criteria", "edge case": "Edge Cases",
}

// analysis adds what the Analyst makes of a request.
func (s *sheet) analysis(a *consensus.Analysis) {
	for _, hazard := range a.Hazards {
		s.notice("High risk: " + string(hazard))
	}
	if len(a.Questions) > 0 {
		s.heading("For You to Decide")
	}
	for i, q := range a.Questions {
		s.hang(in(faint, fmt.Sprintf("  %d. ", i+1)), s.markdown(q.Question))
		for _, o := range answersTo(q) {
			s.hang(in(faint, "     • "), s.option(o, plain))
		}
	}
	for _, area := range consensus.Areas {
		var gaps []string
		for _, gap := range a.Gaps {
			if gap.Area == area {
				gaps = append(gaps, gap.Gap)
			}
		}
		s.list(areaTitles[area], gaps)
	}
	if len(a.Gaps)+len(a.Questions) == 0 {
		s.heading("The Analyst found no gap in the request.")
	}
	s.list("What the Code Settles", a.Facts)
}
