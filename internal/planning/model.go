package planning

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"ralplan/internal/agent"
	"ralplan/internal/consensus"
	"ralplan/internal/repo"
	"ralplan/internal/role"
	"ralplan/internal/store"
)

const (
	// maxAttempts is how often a model may answer one turn with something unusable.
	maxAttempts = 3
	// overrun is how far past the budget a turn may go on, since a turn that is
	// cut short is paid for and gives nothing.
	overrun = 1.2
)

// askModel has a model answer the turn that is due.
func (s *session) askModel(ctx context.Context, turn consensus.Turn) error {
	began := time.Now()
	var raw json.RawMessage
	var fault error
	for range maxAttempts {
		if err := s.withinBudget(1); err != nil {
			return err
		}
		brief, err := s.brief(ctx, s.journal.Run, s.briefer)
		if err != nil {
			return err
		}
		if fault != nil {
			s.Watcher.Log(fmt.Sprintf("The %s is asked again: %v", turn.Role.Title(), fault))
			brief = brief.Again(string(raw), fault)
		}
		if raw, fault = s.call(ctx, turn, brief, began); fault == nil {
			// The reply is paid for, so it is kept even if the user has just interrupted.
			fault = s.acceptJSON(context.WithoutCancel(ctx), raw)
		}
		if failure, ok := errors.AsType[*agent.Failure](fault); !ok || failure.Kind != agent.Malformed {
			return fault
		}
	}
	return &agent.Failure{Kind: agent.Fatal, Message: fmt.Sprintf(
		"the %s (%s) gave no usable reply in %d tries: %v; try a stronger model with `ralplan resume %s --%s SPEC`",
		turn.Role.Title(), s.journal.Casting.Players[turn.Role].Spec, maxAttempts, fault, s.journal.ID, turn.Role)}
}

func (d *Driver) brief(ctx context.Context, run *store.Run, briefer *role.Briefer) (role.Brief, error) {
	history := role.History{State: run.State, Opening: run.Start.Opening}
	for _, turn := range run.Turns {
		history.Lookups = append(history.Lookups, turn.Lookups)
	}
	turn, _ := run.State.Next()
	return briefer.Brief(ctx, history, d.Settings.Role(string(turn.Role)).Guidance)
}

// call makes one attempt at a turn, within the timeout and the budget.
func (s *session) call(ctx context.Context, turn consensus.Turn, brief role.Brief, began time.Time) (json.RawMessage, error) {
	timeout := s.journal.Casting.Timeout
	ctx, release := context.WithTimeoutCause(ctx, timeout, &agent.Failure{Kind: agent.Passing, Message: fmt.Sprintf(
		"timed out: the %s gave no reply in %s; resume when its backend answers, or with a longer --timeout", turn.Role.Title(), timeout)})
	defer release()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	o := &observer{session: s, stop: stop, progress: Progress{
		Round: turn.Round, MaxRounds: s.journal.State.Terms.MaxRounds, Role: turn.Role,
		Backend: s.journal.Casting.Players[turn.Role].Spec, Began: began,
	}}
	o.show("")
	raw, err := s.agents[turn.Role].Answer(ctx, agent.Request{Brief: brief.Brief, Repo: s.Repo, Observer: o})
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return raw, err
}

// withinBudget fails once the run has cost more than factor times its budget.
func (s *session) withinBudget(factor float64) error {
	budget, usage := s.journal.Casting.Budget, s.journal.Usage()
	switch {
	case budget == 0:
		return nil
	case slices.ContainsFunc(s.journal.Answered(), unpriced):
		return errors.New("the budget cannot be kept, because a model's price is unknown; resume with --budget 0 to go on without one")
	case usage.Cost >= budget*factor:
		return &agent.Failure{Kind: agent.Passing, Message: fmt.Sprintf("the run has cost $%.2f of its $%.2f budget; resume with a larger --budget", usage.Cost, budget)}
	}
	return nil
}

// unpriced reports a turn whose model has no known price. A priced model's turn
// may still hold an attempt that was cut short before its cost was named.
func unpriced(turn store.Turn) bool { return turn.Usage.Unpriced && turn.Usage.Cost == 0 }

// observer writes a turn's doings to the journal as they happen.
type observer struct {
	*session
	stop     context.CancelCauseFunc
	progress Progress
}

func (o *observer) Looked(lookup repo.Lookup) {
	o.note(store.Entry{Looked: &lookup})
	o.show(lookup.String())
	// A lookup means that another request is about to be paid for.
	if err := o.withinBudget(overrun); err != nil {
		o.stop(err)
	}
}

func (o *observer) Spent(usage agent.Usage) {
	o.note(store.Entry{Spent: &usage})
	o.show(o.progress.Activity)
}

func (o *observer) Notice(message string) { o.Watcher.Log(message) }

func (o *observer) note(entry store.Entry) {
	if err := o.journal.Append(entry); err != nil {
		o.stop(err)
	}
}

func (o *observer) show(activity string) {
	o.progress.Activity, o.progress.Usage = activity, o.journal.Usage()
	o.Watcher.Update(o.progress)
}
