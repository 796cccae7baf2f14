// Package demo replays a recorded run on the sample repository. Only the
// models are recorded: the loop, the tools and the checker really run.
package demo

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"time"

	"ralplan/internal/agent"
	"ralplan/internal/backend"
	"ralplan/internal/config"
	"ralplan/internal/repo"
)

// Task is the request of the recorded run.
const Task = "add retry for failed payments"

//go:embed recording.json
var recording []byte

// turn is what a model did in one turn.
type turn struct {
	Role    string          `json:"role"`
	Lookups []repo.Lookup   `json:"lookups"`
	Reply   json.RawMessage `json:"reply"`
}

// Replay plays every role from the recording.
type Replay struct {
	// Pace is the pause at each step, which lets a person follow the run.
	Pace time.Duration

	turns []turn
}

// Choose casts the replay in every role. It stands in for backend.Choose.
func (r *Replay) Choose(_ context.Context, _ config.Settings, roles ...string) (backend.Cast, error) {
	cast := backend.Cast{Players: map[string]backend.Player{}}
	for _, role := range roles {
		cast.Players[role] = backend.Player{Spec: "a recording", Agent: r}
	}
	return cast, json.Unmarshal(recording, &r.turns)
}

// Answer repeats the next recorded turn.
func (r *Replay) Answer(ctx context.Context, request agent.Request) (json.RawMessage, error) {
	if len(r.turns) == 0 || r.turns[0].Role != request.Reply {
		return nil, errors.New("the recording does not fit this version of ralplan")
	}
	next := r.turns[0]
	r.turns = r.turns[1:]
	for _, lookup := range next.Lookups {
		// A lookup that fails now failed then too, and the model was told so.
		_, _ = request.Repo.Look(ctx, lookup)
		request.Observer.Looked(lookup)
		r.pause(ctx, r.Pace/3)
	}
	r.pause(ctx, r.Pace)
	return next.Reply, ctx.Err()
}

func (*Replay) pause(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}
