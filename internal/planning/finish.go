package planning

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ralplan/internal/consensus"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
	"ralplan/internal/store"
	"ralplan/internal/text"
)

const notReviewed = "not reviewed"

// finish saves the plan of a run whose loop has ended, and closes its journal.
func (s *session) finish(ctx context.Context) error {
	if offer, ok := s.journal.State.Best(); ok && s.journal.State.Terms.Job == consensus.Planning {
		if err := s.save(ctx, offer); err != nil {
			return err
		}
	}
	return end(s.journal, store.End{Plan: s.journal.Plan})
}

func cancel(journal *store.Journal) error {
	return end(journal, store.End{Plan: journal.Plan, Cancelled: true})
}

func end(journal *store.Journal, ending store.End) error {
	if err := journal.Append(store.Entry{End: &ending}); err != nil {
		return err
	}
	return journal.Publish()
}

// Cancel ends a run for good, stopping the process that drives it if there is one.
func Cancel(ctx context.Context, r *repo.Repo, id string) (Report, error) {
	runs := store.Open(r.Root())
	if runs.Busy(id) {
		if err := runs.RequestStop(id); err != nil {
			return Report{}, err
		}
	}
	journal, err := runs.Acquire(ctx, id)
	for tries := 0; errors.As(err, &store.BusyError{}) && tries < 10; tries++ {
		journal, err = runs.Acquire(ctx, id)
	}
	if err != nil {
		return Report{}, err
	}
	defer journal.Close()
	if journal.End == nil {
		err = cancel(journal)
	}
	return newReport(r, journal.Run, false), err
}

func (s *session) save(ctx context.Context, offer consensus.Offer) error {
	replaces := s.journal.Start.Source
	if len(offer.Errors) > 0 {
		replaces = store.File{} // a failed revision must not cost the user a sound plan
	}
	return s.journal.SavePlan(ctx, plan.Slug(plan.ParseBody(offer.Body).Title), Document(s.journal.Run, offer), replaces)
}

// Document is the plan file for an offer: its text untouched, with the record of its review.
func Document(run *store.Run, offer consensus.Offer) string {
	state := run.State
	header := plan.Header{Status: plan.Pending, Base: run.Start.Base}
	header.Mode, _ = state.Mode()
	if len(offer.Errors) > 0 {
		header.Status = plan.Invalid
	}
	switch {
	case state.Ending == consensus.Agreed:
		header.Consensus = fmt.Sprintf("reached in round %d of %d", state.Round, state.Terms.MaxRounds)
	case offer.Reviewed() || state.Ending == consensus.OutOfRounds:
		header.Consensus = "not reached in " + text.Count(state.Round, "round")
	default:
		header.Consensus = notReviewed
	}
	return plan.Compose(header, offer.Body, record(run, offer))
}

func record(run *store.Run, offer consensus.Offer) plan.Record {
	r := plan.Record{Roles: whoPlayed(run)}
	if c := offer.Critique; c != nil {
		r.Objection, r.Tension, r.Synthesis = c.Objection, c.Tension, c.Synthesis
	}
	for _, f := range offer.Findings {
		account := f.Problem
		if len(f.Evidence) > 0 {
			account += " " + f.Evidence[0].String()
		}
		if f.ClosedIn == 0 {
			account += " Fix: " + f.Fix // the executor has only this file
		}
		r.Findings = append(r.Findings, plan.Outcome{ID: f.ID, Finding: account, Severity: string(f.Severity), Outcome: f.Fate()})
		if f.Blocking() {
			r.StillOpen = append(r.StillOpen, fmt.Sprintf("%s (%s, %s): %s", f.ID, f.Severity, f.Place, f.Problem))
		}
	}
	if offer.Reviewed() && offer.Verdict != consensus.Approve && len(r.StillOpen) == 0 {
		r.StillOpen = []string{"the Critic did not approve: " + offer.Reason}
	}
	return r
}

// whoPlayed reads "Analyst and Planner on claude; Architect and Critic on codex."
func whoPlayed(run *store.Run) string {
	var players []store.Player
	roles := map[store.Player][]string{}
	for _, turn := range run.Answered() {
		if turn.Role == consensus.User || slices.Contains(roles[turn.Player], turn.Role.Title()) {
			continue
		}
		if len(roles[turn.Player]) == 0 {
			players = append(players, turn.Player)
		}
		roles[turn.Player] = append(roles[turn.Player], turn.Role.Title())
	}
	var parts []string
	for _, player := range players {
		names := roles[player]
		part := names[len(names)-1] + " on " + player.Spec
		if len(names) > 1 {
			part = strings.Join(names[:len(names)-1], ", ") + " and " + part
		}
		if player.Fallback != "" {
			part += " (" + player.Fallback + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ") + "."
}
