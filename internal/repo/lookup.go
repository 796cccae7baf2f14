package repo

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"ralplan/internal/text"
)

const maxArgumentsSize = 4096

// Lookup is one call of a read-only tool. The journal keeps a turn's lookups,
// so that later roles are handed their results without asking.
type Lookup struct {
	Tool string          `json:"tool"`
	Args json.RawMessage `json:"args"`
}

// arguments is what any of the tools takes.
type arguments struct {
	Path       string `json:"path,omitempty"`
	From       int    `json:"from,omitempty"`
	To         int    `json:"to,omitempty"`
	Pattern    string `json:"pattern,omitempty"`
	Glob       string `json:"glob,omitempty"`
	IgnoreCase bool   `json:"ignore_case,omitempty"`
	Name       string `json:"name,omitempty"`
	Commit     string `json:"commit,omitempty"`
}

// ReadLookup reads lines from to to; a to of 0 is the end of the file.
func ReadLookup(path string, from, to int) Lookup {
	return newLookup("read", arguments{Path: path, From: from, To: to})
}

// SymbolLookup finds a name's definitions and uses.
func SymbolLookup(name string) Lookup { return newLookup("symbol", arguments{Name: name}) }

// ListLookup maps a folder; "" is the whole repository.
func ListLookup(path string) Lookup { return newLookup("list", arguments{Path: path}) }

func newLookup(tool string, args arguments) Lookup {
	encoded, _ := json.Marshal(args) // strings and numbers always encode
	return Lookup{tool, encoded}
}

// arguments decodes l's arguments to their canonical form.
func (l Lookup) arguments() (arguments, error) {
	var args arguments
	if len(l.Args) > maxArgumentsSize {
		return args, fmt.Errorf("the arguments are longer than %d bytes", maxArgumentsSize)
	}
	if len(bytes.TrimSpace(l.Args)) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(l.Args))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&args); err != nil {
			return args, fmt.Errorf("the arguments do not fit the schema of %s: %w", l.Tool, err)
		}
	}
	if args.Path = path.Clean(filepath.ToSlash(args.Path)); args.Path == "." {
		args.Path = ""
	}
	args.From, args.To = max(args.From, 1), max(args.To, 0)
	return args, nil
}

// String is the same for lookups that mean the same, as in "read pay/charge.go:1-80".
func (l Lookup) String() string {
	args, err := l.arguments()
	if err != nil {
		return around(text.Line(l.Tool+" "+string(l.Args)), 0, matchWidth)
	}
	parts := []string{l.Tool}
	add := func(prefix, value string) {
		if value != "" {
			parts = append(parts, prefix+value)
		}
	}
	switch l.Tool {
	case "read":
		add("", oneLine(args.Path)+args.span())
	case "search":
		add("/", oneLine(args.Pattern)+"/")
		if args.IgnoreCase {
			parts[1] += "i"
		}
		add("in ", oneLine(args.Glob))
	case "symbol":
		add("", oneLine(args.Name))
	default:
		add("@", oneLine(args.Commit))
		add("", oneLine(args.Path))
	}
	return strings.Join(parts, " ")
}

func (a arguments) span() string {
	switch {
	case a.To > 0:
		return fmt.Sprintf(":%d-%d", a.From, a.To)
	case a.From > 1:
		return fmt.Sprintf(":%d-", a.From)
	}
	return ""
}

// Span returns the lines that a read asks for. From is at least 1, and a to of 0
// is the end of the file.
func (l Lookup) Span() (path string, from, to int, ok bool) {
	args, err := l.arguments()
	if l.Tool != "read" || err != nil || args.Path == "" {
		return "", 0, 0, false
	}
	return args.Path, args.From, args.To, true
}
