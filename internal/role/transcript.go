package role

import (
	"context"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"ralplan/internal/agent"
	"ralplan/internal/consensus"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
)

// transcript is the shared part of a brief, which only grows.
type transcript struct {
	evidence *handout
	blocks   []agent.Block
	plan     int // the block that holds the latest version
}

func newTranscript(ctx context.Context, l *library) *transcript {
	return &transcript{evidence: newHandout(ctx, l)}
}

func (t *transcript) say(content string) {
	if content != "" {
		t.blocks = append(t.blocks, agent.Block{Text: t.evidence.redact(content)})
	}
}

// handOver adds the results of lookups, less what the transcript holds already.
func (t *transcript) handOver(lookups ...repo.Lookup) {
	if results := t.evidence.fresh(lookups); len(results) > 0 {
		t.blocks = append(t.blocks, agent.Block{Text: tagged("evidence", strings.Join(results, "\n\n")), Evidence: true})
	}
}

func (t *transcript) open(s *consensus.State, opening []repo.Lookup) {
	if conventions := t.evidence.conventions(); conventions != "" {
		t.say(tagged("conventions", conventions))
	}
	t.say("# The request\n\n" + tagged("request", s.Terms.Task))
	if s.Terms.Context != "" {
		t.say("# The user's notes\n\nWhat they have decided is settled.\n\n" + tagged("notes", s.Terms.Context))
	}
	t.handOver(opening...)
	t.handOver(t.evidence.around(plan.Citations(s.Terms.Task + "\n" + s.Terms.Context))...)
	switch {
	case s.Terms.Job == consensus.Reviewing:
		t.version(s)
	case s.Terms.From != nil:
		t.handOver(t.evidence.forPlan(s.Terms.From.Body)...)
		t.say("# The user asks for changes\n\n" + s.Terms.Feedback)
	}
}

// tell applies an event to s, and adds what the other roles must know of it.
func (t *transcript) tell(s *consensus.State, event consensus.Event) error {
	turn, _ := s.Next()
	question, versions, findings := s.Question(), len(s.Versions), len(s.Findings)
	if err := s.Apply(event); err != nil {
		return err
	}
	switch {
	case s.SentBack != "":
	case event.Analysis != nil:
		t.handOver(t.evidence.around(plan.Citations(strings.Join(event.Analysis.Facts, "\n")))...)
		t.say(analysisText(s))
	case event.Answer != nil:
		t.say(fmt.Sprintf("# The user answers\n\n%s %s", s.Questions[question].Question.Question, s.Questions[question].Answer))
	case event.Look != nil && event.Look.Choice == consensus.RequestChanges:
		t.say("# The user asks for changes\n\n" + event.Look.Feedback)
	case event.Critique != nil || event.Judgement != nil:
		for _, finding := range s.Findings[findings:] {
			t.handOver(t.evidence.around(finding.Evidence)...)
		}
		t.say(reviewText(turn, event.Reply, s.Findings[findings:]))
	}
	if len(s.Versions) > versions {
		t.version(s)
	}
	return nil
}

// version adds the text that goes to the reviewers, with the code that it cites.
func (t *transcript) version(s *consensus.State) {
	latest := s.Latest()
	t.handOver(t.evidence.forPlan(latest.Body)...)

	var p page
	p.paragraph("# The plan in round %d\n\n%s", latest.Round, tagged("plan", latest.Body))
	before := s.Terms.From
	if previous := s.Previous(); previous != nil {
		before = &previous.Checked
	}
	// A diff of a fresh start would only be both plans again.
	if changes := diff(before, latest.Body); changes != "" && len(changes) < len(latest.Body) {
		p.paragraph("What changed:\n\n%s", tagged("changes", changes))
	}
	p.list("The checker's errors", latest.Errors)
	p.list("The checker's warnings, for the reviewers to weigh", latest.Warnings)
	if s.Previous() != nil {
		t.blocks[t.plan].Superseded = true
	}
	t.plan = len(t.blocks)
	t.say(p.String())
	t.say(plannerText(s))
}

func diff(before *consensus.Checked, after string) string {
	if before == nil {
		return ""
	}
	unified, _ := udiff.ToUnified("before", "after", before.Body, udiff.Lines(before.Body, after), 0)
	return unified
}
