package repo

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Tool describes a read-only tool to a model.
type Tool struct {
	Name, Description string
	Schema            *jsonschema.Schema
}

// Tools are the same for every role and backend. They are sent with every
// request, so each word costs.
func Tools() []Tool {
	return []Tool{
		{"list", "Map a folder (default: the repository), or list the files matching a glob.", schema(0, "path:string")},
		{"read", "Read a file's numbered lines.", schema(1, "path:string", "from:integer", "to:integer")},
		{"search", "Find lines by RE2 regex, optionally in a folder or glob.", schema(1, "pattern:string", "glob:string", "ignore_case:boolean")},
		{"symbol", "Find an identifier's definitions and uses.", schema(1, "name:string")},
		{"history", "List recent commits, or show one commit's diff; optionally for a path.", schema(0, "path:string", "commit:string")},
	}
}

// schema describes "name:type" properties, of which the first few are required.
func schema(required int, properties ...string) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for i, property := range properties {
		name, kind, _ := strings.Cut(property, ":")
		s.Properties[name] = &jsonschema.Schema{Type: kind}
		s.PropertyOrder = append(s.PropertyOrder, name)
		if i < required {
			s.Required = append(s.Required, name)
		}
	}
	return s
}

// Look runs a tool. Its text says what it is and how to get what did not fit,
// and an error is worded for the model that asked.
func (r *Repo) Look(ctx context.Context, lookup Lookup) (string, error) {
	args, err := lookup.arguments()
	if err != nil {
		return "", err
	}
	var body string
	switch lookup.Tool {
	case "read":
		body, _, err = r.Excerpt(args.Path, args.From, args.To)
		return body, err
	case "list":
		body, err = r.Map(args.Path)
	case "search":
		body, err = r.showSearch(ctx, Query{Pattern: args.Pattern, Glob: args.Glob, IgnoreCase: args.IgnoreCase})
	case "symbol":
		body, err = r.showSymbol(ctx, args.Name)
	case "history":
		body, err = r.showHistory(ctx, args.Path, args.Commit)
	default:
		err = fmt.Errorf("there is no tool %q; use list, read, search, symbol or history", lookup.Tool)
	}
	if err != nil {
		return "", err
	}
	return around(lookup.String(), 0, matchWidth) + "\n" + body, nil
}
