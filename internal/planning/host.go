package planning

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"ralplan/internal/agent"
	"ralplan/internal/backend"
	"ralplan/internal/consensus"
	"ralplan/internal/repo"
	"ralplan/internal/role"
	"ralplan/internal/store"
)

// OpenTurn is a turn that waits for the user's own agent, or for the user.
type OpenTurn struct {
	ID     string             `json:"id"`
	Role   consensus.Role     `json:"role"`
	Round  int                `json:"round"`
	Prompt string             `json:"prompt"`
	Schema *jsonschema.Schema `json:"schema"`
	// Question is set in an interview.
	Question *consensus.Question `json:"question,omitempty"`
}

// TurnID names the turn that is due in a run.
func TurnID(run *store.Run) string {
	turn, _ := run.State.Next()
	return fmt.Sprintf("%s.%d", run.ID, turn.Number)
}

// RunOfTurn returns the id of the run that a turn belongs to.
func RunOfTurn(turnID string) string {
	id, _, _ := strings.Cut(turnID, ".")
	return id
}

// Next reports on a run, with its open turn if it waits for one. It spends nothing.
func (d *Driver) Next(ctx context.Context, id string) (Report, error) {
	run, busy, err := load(d.Store, id)
	if err != nil {
		return Report{}, err
	}
	report := newReport(d.Repo, run, busy)
	if report.Status == Waiting {
		report.Turn, err = d.openTurn(ctx, run, role.NewBriefer(d.Repo))
	}
	return report, err
}

func (d *Driver) openTurn(ctx context.Context, run *store.Run, briefer *role.Briefer) (*OpenTurn, error) {
	turn, _ := run.State.Next()
	open := &OpenTurn{ID: TurnID(run), Role: turn.Role, Round: turn.Round, Schema: role.Schema(turn.Phase)}
	if turn.Phase == consensus.Interviewing {
		open.Question = &run.State.Questions[run.State.Question()].Question
	}
	if turn.Role == consensus.User {
		open.Prompt = role.UserPrompt(run.State)
		return open, nil
	}
	brief, err := d.brief(ctx, run, briefer)
	open.Prompt = brief.Text()
	return open, err
}

// Submit answers the open turn, and drives the run on to the host's next one.
func (d *Driver) Submit(ctx context.Context, turnID string, reply json.RawMessage) (Report, error) {
	return d.continueWith(ctx, RunOfTurn(turnID), func(s *session) error { return s.submit(ctx, turnID, reply) })
}

// Record answers the open turn but takes no other, so that another process can resume the run.
func (d *Driver) Record(ctx context.Context, turnID string, reply json.RawMessage) error {
	journal, err := d.Store.Acquire(ctx, RunOfTurn(turnID))
	if err != nil {
		return err
	}
	defer journal.Close()
	return (&session{Driver: d, journal: journal}).submit(ctx, turnID, reply)
}

func (s *session) submit(ctx context.Context, turnID string, reply json.RawMessage) error {
	if err := awaited(s.journal.Run, turnID); err != nil {
		return err
	}
	err := s.acceptJSON(ctx, agent.DropNulls(reply))
	if failure, ok := errors.AsType[*agent.Failure](err); ok {
		return fmt.Errorf("the reply cannot be used: %s; turn %s is still open, so mend it and submit it again", failure.Message, turnID)
	}
	return err
}

// Look runs a tool for the open turn, and keeps the lookup for the later roles.
func (d *Driver) Look(ctx context.Context, turnID string, lookup repo.Lookup) (string, error) {
	found, err := d.Repo.Look(ctx, lookup)
	if err != nil {
		return "", err
	}
	journal, err := d.Store.Acquire(ctx, RunOfTurn(turnID))
	if err != nil {
		return "", err
	}
	defer journal.Close()
	if err := awaited(journal.Run, turnID); err != nil {
		return "", err
	}
	return found, journal.Append(store.Entry{Looked: &lookup})
}

// awaited says why a turn is not the one that a run waits for.
func awaited(run *store.Run, turnID string) error {
	turn, due := run.State.Next()
	switch {
	case run.End != nil || !due:
		return fmt.Errorf("run %[1]s takes no more replies; see `ralplan status %[1]s`", run.ID)
	case turnID != TurnID(run):
		return fmt.Errorf("%s is not the open turn, which is %s; get it with `ralplan next %s`", turnID, TurnID(run), run.ID)
	case !waitsForHost(run):
		return fmt.Errorf("the %s is played by %s; go on with `ralplan resume %s`, adding --backend host to answer it yourself",
			turn.Role.Title(), run.Casting.Players[turn.Role].Spec, run.ID)
	}
	return nil
}

func waitsForHost(run *store.Run) bool {
	turn, due := run.State.Next()
	return due && (turn.Role == consensus.User || run.Casting.Players[turn.Role].Spec == backend.Host)
}
