package repo

import "encoding/json"

// Lookup is one call of a read-only tool. The journal keeps a turn's lookups,
// so that later roles are handed their results without asking.
type Lookup struct {
	Tool string          `json:"tool"`
	Args json.RawMessage `json:"args"`
}
