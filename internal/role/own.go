package role

import (
	"encoding/json"
	"strings"

	"ralplan/internal/consensus"
	"ralplan/internal/repo"
)

// ownPart is the end of a brief: the role's duties, and what this turn is for.
func ownPart(s *consensus.State, guidance string) string {
	turn, _ := s.Next()
	var p page
	p.paragraph("# Your turn: %s, round %d", turn.Role, turn.Round)
	if turn.Phase == consensus.Advising {
		p.paragraph("%s", prompt("advice"))
	} else {
		p.paragraph("%s", Prompt(turn.Role))
	}
	p.field("The user adds, for your role", guidance)
	if turn.Phase == consensus.Analysing || turn.Phase == consensus.Advising {
		return repo.Redact(p.String())
	}

	p.paragraph("## Now")
	if s.Terms.Foreign {
		p.paragraph("This plan was written elsewhere and gets one review. Judge what it says, and do not ask for ralplan's own sections.")
	} else {
		mode, _ := s.Mode()
		p.paragraph("This is round %d of at most %d, in %s mode.", s.Round, s.Terms.MaxRounds, mode)
	}
	if turn.Role == consensus.Planner {
		instructPlanner(&p, s)
	} else {
		instructReviewer(&p, s)
	}
	return repo.Redact(p.String())
}

func instructPlanner(p *page, s *consensus.State) {
	if s.Draft != nil && (len(s.Versions) == 0 || s.Draft.Body != s.Latest().Body) {
		p.paragraph("The current plan:\n\n%s", tagged("plan", s.Draft.Body))
	}
	if s.Draft != nil {
		p.list("The checker's errors, which must be mended before any reviewer reads it", s.Draft.Errors)
	}
	if len(s.Feedback) > 0 && len(s.Versions) == 0 {
		p.list("The user wants", s.Feedback)
	}
	if s.Terms.From != nil {
		p.paragraph("The user may have edited this plan by hand. Keep whatever you have no reason to change.")
	}
	p.field("You have yet to answer", strings.Join(s.Owed(), ", "))
	switch {
	case s.Freedom == consensus.EditsOnly:
		p.paragraph("Send edits to the current plan.")
	case s.Draft == nil:
		p.paragraph("Send a whole plan.")
	case s.Freedom == consensus.WholePlan:
		p.paragraph("The Architect finds the approach itself wrong. Start over, with a whole plan on another approach.")
	default:
		p.paragraph("Send edits to the current plan, or a whole plan if the approach has to change.")
	}
}

func instructReviewer(p *page, s *consensus.State) {
	id := func(f consensus.Finding) string { return f.ID }
	p.field("Open blockers", strings.Join(each(s.Blockers(), id), ", "))
	if s.Previous() != nil {
		p.paragraph("A new blocker on a section that has not changed must say why it is serious.")
	}
	if s.Phase == consensus.ArchitectReview {
		if s.OwesObjection() {
			p.paragraph("This review needs an objection and a tension.")
		}
		if tripped := s.Tripped(); len(tripped) > 0 {
			p.paragraph("The circuit breaker has tripped: %s survived three rounds. Say whether the approach itself is wrong. If it is, the Planner starts over.",
				strings.Join(each(tripped, id), ", "))
		}
	}
	if s.SentBack != "" {
		last := s.Events[len(s.Events)-1].Reply
		sent, _ := json.Marshal(last)
		p.paragraph("Your review comes back to you, once: %s. Nothing of it was kept, so send it again, whole and mended.\n\n%s",
			s.SentBack, tagged("refused", string(sent)))
	}
}
