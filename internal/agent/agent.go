// Package agent is the one interface behind which every model sits: a brief and
// tools go in, a reply and its usage come out.
package agent

import (
	"context"
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"

	"ralplan/internal/repo"
)

// Agent answers one turn, in a context of its own.
type Agent interface {
	// Answer returns the role's reply, not yet validated. Its errors are a
	// *Failure, or the context's.
	Answer(ctx context.Context, request Request) (json.RawMessage, error)
}

// Request is a turn as a backend sees it.
type Request struct {
	Brief
	Repo     *repo.Repo // the only thing that the model's tools may see
	Observer Observer
}

// Brief is what a role is told. System, Schema and Shared are the same for all
// the roles of a run, and Shared only grows, so a provider can cache them.
type Brief struct {
	System string
	// Schema is an object with one optional property for each kind of reply.
	Schema *jsonschema.Schema
	Shared []Block

	// Reply names the property of Schema that this turn must fill.
	Reply string
	Own   string
}

// ReplySchema is the schema of this turn's reply alone.
func (b Brief) ReplySchema() *jsonschema.Schema { return b.Schema.Properties[b.Reply] }

// Block is one piece of the shared part of a brief.
type Block struct {
	Text string
	// Evidence can be looked up again, so a small context window may drop it.
	Evidence bool
	// Superseded is an earlier version of the plan, kept only for the cache's sake.
	Superseded bool
}

// Lookback is how many blocks before a cache mark Anthropic searches for a cached prefix.
const Lookback = 20

// Observer hears of a turn as it happens, one call at a time. It hears of
// everything that was read and paid for, even if the turn then fails.
type Observer interface {
	Looked(lookup repo.Lookup)
	// Spent reports usage that has not been reported before.
	Spent(usage Usage)
	// Notice reports a delay, such as a retry.
	Notice(message string)
}
