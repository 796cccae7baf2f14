package role

import "ralplan/internal/consensus"

// UserPrompt tells a host's agent what to put to the person in a turn of theirs.
func UserPrompt(s *consensus.State) string {
	var p page
	if s.Phase == consensus.Interviewing {
		asked := s.Questions[s.Question()]
		p.paragraph("Put this question to the user, and reply with their answer. Do not answer it yourself.")
		p.paragraph("%s", asked.Question.Question)
		p.list("Options", asked.Options)
		p.field("Recommended", asked.Recommended)
		return p.String()
	}
	p.paragraph("Show the user this draft, above all its principles, drivers and options. Reply with their choice: %q to the review, %q with their feedback, or %q, which marks the plan as not reviewed. Do not choose for them.",
		consensus.Proceed, consensus.RequestChanges, consensus.SkipReview)
	p.paragraph("%s", tagged("plan", s.Draft.Body))
	return p.String()
}
