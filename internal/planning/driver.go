// Package planning runs the loop. There is one way through: consensus names the
// turn, role writes its brief, a player answers, the reply is checked, and store
// appends it to the journal, which consensus folds.
package planning

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ralplan/internal/agent"
	"ralplan/internal/backend"
	"ralplan/internal/config"
	"ralplan/internal/consensus"
	"ralplan/internal/repo"
	"ralplan/internal/role"
	"ralplan/internal/store"
)

// Driver starts and continues runs in one repository. Its methods return a
// report of the run even beside an error, once there is a run to report on.
type Driver struct {
	Repo     *repo.Repo
	Store    store.Store
	Settings config.Settings
	// Flags win over Settings, and over what a resumed run was started with.
	Flags []Flag
	// Choose finds the players. It is backend.Choose, except in a replay.
	Choose func(ctx context.Context, settings config.Settings, roles ...string) (backend.Cast, error)
	// User answers at a terminal. Without one, the user's turns wait for Submit.
	User    User
	Watcher Watcher
}

// Flag is a setting as the command line gives it.
type Flag struct{ Name, Value string }

// User is the person, in an interactive run.
type User interface {
	Answer(ctx context.Context, question consensus.Question) (consensus.Answer, error)
	Look(ctx context.Context, body string) (consensus.Look, error)
}

// New returns a driver for r that nobody watches.
func New(r *repo.Repo, settings config.Settings) *Driver {
	return &Driver{Repo: r, Store: store.Open(r.Root()), Settings: settings, Choose: backend.Choose, Watcher: unwatched{}}
}

// session is one process's hold on a run.
type session struct {
	*Driver
	journal *store.Journal
	agents  map[consensus.Role]agent.Agent // none for a role that the host plays
	briefer *role.Briefer
}

// Resume continues a run from its journal.
func (d *Driver) Resume(ctx context.Context, id string) (Report, error) {
	return d.continueWith(ctx, id, func(*session) error { return nil })
}

// continueWith takes hold of a run, calls first, and drives the run on.
func (d *Driver) continueWith(ctx context.Context, id string, first func(*session) error) (Report, error) {
	journal, err := d.Store.Acquire(ctx, id)
	if err != nil {
		return Report{}, err
	}
	defer journal.Close()
	s := &session{Driver: d, journal: journal, briefer: role.NewBriefer(d.Repo)}
	if err := first(s); err != nil {
		return Report{}, err
	}
	if err := s.recast(ctx); err != nil {
		return Report{}, err
	}
	return s.drive(ctx)
}

// drive takes turns until the loop ends, a turn is the host's, or something fails.
func (s *session) drive(ctx context.Context) (Report, error) {
	watched, stop := s.watchForCancel(ctx)
	defer stop()
	err := s.takeTurns(watched)
	switch {
	case s.journal.End != nil:
	case errors.Is(context.Cause(watched), errCancelled):
		err = cancel(s.journal)
	case err == nil && s.journal.State.Phase == consensus.Done:
		err = s.finish(ctx)
	case ctx.Err() != nil || errors.Is(err, context.Canceled):
		err = fmt.Errorf("interrupted: %w", context.Canceled)
	case err != nil:
		err = s.pause(ctx, err)
	}
	report := newReport(s.Repo, s.journal.Run, false)
	if err == nil && report.Status == Waiting {
		report.Turn, err = s.openTurn(ctx, s.journal.Run, s.briefer)
	}
	return report, err
}

func (s *session) takeTurns(ctx context.Context) error {
	for s.journal.End == nil {
		turn, due := s.journal.State.Next()
		if !due {
			break
		}
		// Writing first also shows a full disk before a turn is paid for.
		if err := s.journal.Append(store.Entry{Begin: true}); err != nil {
			return err
		}
		if err := s.journal.Publish(); err != nil {
			return err
		}
		var err error
		switch {
		case turn.Role == consensus.User && s.User != nil && !Hosted(s.journal.Casting):
			err = s.askUser(ctx, turn)
		case s.agents[turn.Role] != nil:
			err = s.askModel(ctx, turn)
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *session) askUser(ctx context.Context, turn consensus.Turn) error {
	state := s.journal.State
	var reply consensus.Reply
	if turn.Phase == consensus.Interviewing {
		answer, err := s.User.Answer(ctx, state.Questions[state.Question()].Question)
		if err != nil {
			return err
		}
		reply.Answer = &answer
	} else {
		look, err := s.User.Look(ctx, state.Draft.Body)
		if err != nil {
			return err
		}
		reply.Look = &look
	}
	return s.accept(ctx, reply)
}

// pause notes why a run stopped short, and saves the best plan so far.
func (s *session) pause(ctx context.Context, cause error) error {
	// The cause matters more than a failure to note it, which is often the same full disk.
	_ = s.journal.Append(store.Entry{Pause: cause.Error()})
	if offer, ok := s.journal.State.Best(); ok && len(offer.Errors) == 0 && s.journal.State.Terms.From == nil {
		_ = s.save(ctx, offer)
		_ = s.journal.Publish()
	}
	return cause
}

var errCancelled = errors.New("cancelled")

// watchForCancel ends the context when another process calls Cancel.
func (s *session) watchForCancel(ctx context.Context) (context.Context, func()) {
	ctx, stop := context.WithCancelCause(ctx)
	id := s.journal.ID
	go func() {
		ticks := time.NewTicker(200 * time.Millisecond)
		defer ticks.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticks.C:
				if s.Store.StopRequested(id) {
					stop(errCancelled)
				}
			}
		}
	}()
	return ctx, func() { stop(nil) }
}
