package store

import (
	"time"

	"ralplan/internal/agent"
	"ralplan/internal/consensus"
	"ralplan/internal/repo"
)

// format is the version of the journal that this program writes.
const format = 1

// Entry is one line of a journal. It sets one field besides At.
type Entry struct {
	At      time.Time        `json:"at"`
	Start   *Start           `json:"start,omitempty"`
	Casting *Casting         `json:"casting,omitempty"` // a resumed run changes players or limits
	Begin   bool             `json:"begin,omitempty"`   // the turn that is due is put to its player
	Looked  *repo.Lookup     `json:"looked,omitempty"`
	Spent   *agent.Usage     `json:"spent,omitempty"`
	Event   *consensus.Event `json:"event,omitempty"`
	Pause   string           `json:"pause,omitempty"` // why the run stopped short
	Save    *File            `json:"save,omitempty"`  // noted before the plan is written
	End     *End             `json:"end,omitempty"`
}

// Start is the first entry.
type Start struct {
	Format  int             `json:"format"`
	Terms   consensus.Terms `json:"terms"`
	Casting Casting         `json:"casting"`
	Base    string          `json:"base,omitempty"`
	// Source is the plan under review or revision.
	Source File `json:"source,omitzero"`
	// Opening is the evidence in the first brief.
	Opening []repo.Lookup `json:"opening,omitempty"`
}

// Casting is who plays each role, and within what limits.
type Casting struct {
	Players map[consensus.Role]Player `json:"players"`
	BaseURL string                    `json:"base_url,omitempty"`
	Budget  float64                   `json:"budget,omitempty"`
	Timeout time.Duration             `json:"timeout"`
}

// Player is the backend of one role.
type Player struct {
	Spec     string `json:"spec"`
	Fallback string `json:"fallback,omitempty"` // why it is not the one that was asked for
}

// File is a plan file at one moment.
type File struct {
	Path   string `json:"path"` // with slashes, relative to the repository
	Digest string `json:"digest"`
}

// End is the last entry. It is short, so that a listing need not read the rest.
type End struct {
	Plan      string `json:"plan,omitempty"`
	Cancelled bool   `json:"cancelled,omitempty"`
}
