package role

import (
	"fmt"
	"strings"

	"ralplan/internal/consensus"
	"ralplan/internal/plan"
)

// These put one role's reply before the others, so that no model relays another.

func analysisText(s *consensus.State) string {
	var gaps, assumed []string
	for i, gap := range s.Analysis.Gaps {
		gaps = append(gaps, fmt.Sprintf("%s (%s): %s", consensus.GapID(i), gap.Area, gap.Gap))
	}
	for _, asked := range s.Questions {
		if asked.Assumed {
			assumed = append(assumed, asked.Question.Question+" "+asked.Recommended)
		}
	}
	var p page
	p.paragraph("# The Analyst")
	p.list("Facts", s.Analysis.Facts)
	p.list("Gaps", gaps)
	p.list("Assumed for the user", assumed)
	return p.String()
}

// plannerText is what the Planner says beside the latest version.
func plannerText(s *consensus.State) string {
	var p page
	if s.Previous() == nil {
		p.list("Where it deals with the gaps", each(s.Coverage, func(c consensus.Coverage) string { return c.Gap + ": " + c.Where }))
	}
	var responses []string
	for _, f := range s.Findings {
		if f.Response != nil && f.RespondedIn > s.Previous().Round {
			responses = append(responses, strings.TrimSpace(fmt.Sprintf("%s %s. %s", f.ID, f.Response.Stance, f.Response.Note)))
		}
	}
	p.list("Its answers to the findings", responses)
	p.list("Its questions for the Architect", s.ForArchitect)
	if p.Len() == 0 {
		return ""
	}
	return fmt.Sprintf("# The Planner in round %d\n\n%s", s.Round, p.String())
}

func reviewText(turn consensus.Turn, reply consensus.Reply, raised []consensus.Finding) string {
	var p page
	p.paragraph("# The %s in round %d", turn.Role.Title(), turn.Round)
	var closed []consensus.Closure
	if c := reply.Critique; c != nil {
		closed = c.Closed
		p.field("Strongest objection", c.Objection)
		p.field("Tension", c.Tension)
		p.field("Synthesis", c.Synthesis)
		p.list("Principles broken", c.Violations)
		p.list("Answers to the Planner", c.Answers)
		if c.Approach != nil {
			p.field(fmt.Sprintf("The approach is wrong (%t)", c.Approach.Wrong), c.Approach.Why)
		}
	} else {
		closed = reply.Judgement.Closed
		p.paragraph("Verdict: %s. %s", reply.Judgement.Verdict, reply.Judgement.Reason)
	}
	p.list("Closed", each(closed, func(c consensus.Closure) string { return c.Finding + ": " + c.Reason }))
	p.list("Findings", each(raised, findingText))
	return p.String()
}

func findingText(f consensus.Finding) string {
	line := fmt.Sprintf("%s (%s, %s): %s", f.ID, f.Severity, f.Place, f.Problem)
	if f.Cause != "" {
		line += " Cause: " + f.Cause
	}
	if len(f.Evidence) > 0 {
		line += " Evidence: " + strings.Join(each(f.Evidence, plan.Citation.String), ", ") + "."
	}
	if f.WhySerious != "" {
		line += " Why serious: " + f.WhySerious
	}
	return line + " Fix: " + f.Fix
}
