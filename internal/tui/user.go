package tui

import (
	"context"
	"slices"

	"ralplan/internal/consensus"
	"ralplan/internal/plan"
	"ralplan/internal/prose"
)

// User is the person at the terminal, as a planning.User.
type User struct {
	*Prompter
	// Progress gives way to each question.
	Progress *Progress
}

const recommended = "recommended"

// answersTo lists a question's options, among which is always the recommended one.
func answersTo(q consensus.Question) []Option {
	labels := q.Options
	if !slices.Contains(labels, q.Recommended) {
		labels = append([]string{q.Recommended}, labels...)
	}
	options := make([]Option, len(labels))
	for i, label := range labels {
		options[i].Label = label
	}
	options[slices.Index(labels, q.Recommended)].Hint = recommended
	return options
}

// Answer puts one question of the interview.
func (u User) Answer(ctx context.Context, q consensus.Question) (consensus.Answer, error) {
	u.Progress.Close()
	options := answersTo(q)
	reply, err := u.Ask(ctx, Question{
		Text: q.Question, Options: options, Own: "or type your own answer",
		Preferred: slices.IndexFunc(options, func(o Option) bool { return o.Hint == recommended }),
	})
	return consensus.Answer{Answer: reply.Words}, err
}

// Look shows the reasoning of a draft, and asks what is to be done with it.
func (u User) Look(ctx context.Context, body string) (consensus.Look, error) {
	u.Progress.Close()
	document, draft := prose.Blocks(body), plan.ParseBody(body)
	write(u.out, func(s *sheet) {
		s.apart()
		s.line(0, in(faint, "Draft: ").and(bold, draft.Title))
		for _, name := range []string{plan.HeadingApprove, plan.HeadingPrinciples, plan.HeadingDrivers, plan.HeadingOptions} {
			s.section(document, name)
		}
		s.tasks(draft.Tasks)
	})
	choices := []consensus.Choice{consensus.Proceed, consensus.RequestChanges, consensus.SkipReview}
	for {
		reply, err := u.Ask(ctx, Question{Text: "What should happen to this draft?", Options: []Option{
			{"Proceed", "the Architect and the Critic review it"},
			{"Request changes", "the Planner redrafts it first"},
			{"Skip review", "the plan is marked as not reviewed"},
			{"Read the whole draft", ""},
		}})
		if err != nil {
			return consensus.Look{}, err
		}
		if reply.Index == len(choices) {
			PrintDocument(u.out, body, nil)
			continue
		}
		look := consensus.Look{Choice: choices[reply.Index]}
		if look.Choice == consensus.RequestChanges {
			look.Feedback, err = u.Feedback(ctx)
		}
		return look, err
	}
}

// Feedback asks what to change in a plan.
func (p *Prompter) Feedback(ctx context.Context) (string, error) {
	reply, err := p.Ask(ctx, Question{Text: "What should change?", Own: "type your feedback"})
	return reply.Words, err
}
