package planning

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ralplan/internal/agent"
	"ralplan/internal/check"
	"ralplan/internal/consensus"
	"ralplan/internal/plan"
	"ralplan/internal/role"
	"ralplan/internal/store"
)

func malformed(err error) error { return &agent.Failure{Kind: agent.Malformed, Message: err.Error()} }

func (s *session) acceptJSON(ctx context.Context, raw json.RawMessage) error {
	reply, err := role.Decode(s.journal.State.Phase, raw)
	if err != nil {
		return malformed(err)
	}
	return s.accept(ctx, reply)
}

// accept checks a reply against the rules and the repository, and records it.
func (s *session) accept(ctx context.Context, reply consensus.Reply) error {
	state := s.journal.State
	if err := state.Validate(reply); err != nil {
		return malformed(err)
	}
	event := consensus.Event{Reply: reply, Unfounded: s.ground(reply)}
	if reply.Proposal != nil {
		body, err := proposedBody(state, reply.Proposal)
		if err != nil {
			return malformed(err)
		}
		mode, _ := state.Mode()
		var previous string
		if len(state.Versions) > 0 {
			previous = state.Latest().Body
		}
		if event.Checked, err = s.checkBody(ctx, body, mode, previous); err != nil {
			return err
		}
	}
	turn, _ := state.Next()
	if err := s.journal.Append(store.Entry{Event: &event}); err != nil {
		return err
	}
	s.narrate(turn, event)
	return nil
}

// proposedBody returns the text that the Planner's reply amounts to.
func proposedBody(state *consensus.State, proposal *consensus.Proposal) (string, error) {
	if proposal.Plan == nil {
		return plan.Apply(state.Draft.Body, proposal.Edits)
	}
	draft := *proposal.Plan
	draft.Decisions = slices.Clone(draft.Decisions)
	for _, assumed := range state.Assumptions(proposal) {
		if !slices.ContainsFunc(draft.Decisions, func(d string) bool { return strings.Contains(d, assumed.Question) }) {
			draft.Decisions = append(draft.Decisions, assumed.Question+" Assumed: "+assumed.Recommended)
		}
	}
	return draft.Render(), nil
}

// checkBody mends the citations that need no model, and checks the rest.
func (d *Driver) checkBody(ctx context.Context, body string, mode plan.Mode, previous string) (consensus.Checked, error) {
	content := plan.Compose(plan.Header{Status: plan.Pending, Consensus: notReviewed, Mode: mode}, body, plan.Record{})
	body = plan.Body(check.Anchor(d.Repo, check.Fix(d.Repo, content)))
	return d.check(ctx, plan.Compose(plan.Header{Status: plan.Pending, Consensus: notReviewed, Mode: mode}, body, plan.Record{}), previous)
}

func (d *Driver) check(ctx context.Context, content, previous string) (consensus.Checked, error) {
	report, err := check.Plan(ctx, d.Repo, content, check.Options{Previous: previous, Off: d.Settings.Check.Off})
	checked := consensus.Checked{Body: plan.Body(content)}
	for _, finding := range report.Findings {
		line := strings.TrimSpace(fmt.Sprintf("%s: %s. %s", finding.Rule, finding.Message, finding.Fix))
		if finding.Severity == check.Error {
			checked.Errors = append(checked.Errors, line)
		} else {
			checked.Warnings = append(checked.Warnings, line)
		}
	}
	return checked, err
}

// ground corrects a reply's citations in place, and drops those that are wrong.
// It describes each blocker that is then left with none.
func (d *Driver) ground(reply consensus.Reply) (unfounded []string) {
	findings := reply.Raised()
	for i, finding := range findings {
		var faults []string
		findings[i].Evidence, faults = d.locate(finding.Evidence)
		if len(findings[i].Evidence) == 0 && len(faults) > 0 && finding.Severity.Blocks() {
			unfounded = append(unfounded, fmt.Sprintf("the evidence for %q is wrong: %s", finding.Problem, strings.Join(faults, "; ")))
		}
	}
	if analysis := reply.Analysis; analysis != nil {
		for i := range analysis.Facts {
			analysis.Facts[i] = d.groundProse(analysis.Facts[i])
		}
		for i := range analysis.Gaps {
			analysis.Gaps[i].Gap = d.groundProse(analysis.Gaps[i].Gap)
		}
	}
	if advice := reply.Advice; advice != nil {
		advice.References, _ = d.locate(advice.References)
		for _, prose := range []*string{&advice.Summary, &advice.Analysis, &advice.RootCause} {
			*prose = d.groundProse(*prose)
		}
		for i := range advice.Recommendations {
			advice.Recommendations[i].Action = d.groundProse(advice.Recommendations[i].Action)
		}
	}
	return unfounded
}

func (d *Driver) locate(citations []plan.Citation) (found []plan.Citation, faults []string) {
	for _, citation := range citations {
		if located, err := check.Locate(d.Repo, citation); err != nil {
			faults = append(faults, err.Error())
		} else {
			found = append(found, located)
		}
	}
	return found, faults
}

// groundProse corrects the citations in a sentence, and says which are wrong.
func (d *Driver) groundProse(prose string) string {
	prose = check.Fix(d.Repo, prose)
	lines := slices.DeleteFunc(plan.Citations(prose), func(c plan.Citation) bool { return c.Line == 0 })
	if _, faults := d.locate(lines); len(faults) > 0 {
		prose += " [Not verified: " + strings.Join(faults, "; ") + "]"
	}
	return prose
}
