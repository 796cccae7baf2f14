package codex

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// table is a piece of Codex's configuration, whose shape is Codex's to define.
type table map[string]any

// arguments returns a -c flag for each entry.
func (t table) arguments() []string {
	var args []string
	for _, key := range slices.Sorted(maps.Keys(t)) {
		var line strings.Builder
		_ = toml.NewEncoder(&line).SetTablesInline(true).Encode(table{"v": t[key]}) // it holds only what TOML can
		args = append(args, "-c", key+"="+strings.TrimSpace(strings.TrimPrefix(line.String(), "v = ")))
	}
	return args
}

func (t table) text(key string) string {
	value, _ := t[key].(string)
	return value
}

func (t table) table(key string) table {
	value, _ := t[key].(map[string]any)
	return value
}
