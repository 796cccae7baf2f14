package backend

import (
	"fmt"
	"slices"
	"strings"

	"ralplan/internal/agent/api"
	"ralplan/internal/text"
)

// Host is the spec of a role that the user's own agent plays.
const Host = "host"

var (
	// Kinds are the backends. Those that need no model named come first, in the
	// order in which they are tried.
	Kinds     = []string{"claude", "codex", "anthropic", "openai", "ollama", "compatible", Host}
	automatic = Kinds[:4]
)

// spec is a backend and its model, "" being a client's own default.
type spec struct{ kind, model string }

// parseSpec reads KIND[:MODEL]. A model's name may hold colons of its own.
func parseSpec(written string) (spec, error) {
	kind, model, _ := strings.Cut(written, ":")
	s := specOf(strings.ToLower(strings.TrimSpace(kind)))
	if model = strings.TrimSpace(model); model != "" {
		s.model = model
	}
	switch {
	case !slices.Contains(Kinds, s.kind):
		if near, ok := text.Nearest(s.kind, Kinds); ok {
			return spec{}, fmt.Errorf("unknown backend %q; did you mean %q?", kind, near)
		}
		return spec{}, fmt.Errorf("unknown backend %q; the backends are %s, and a model follows a colon", kind, strings.Join(Kinds, ", "))
	case s.kind == Host && s.model != "":
		return spec{}, fmt.Errorf("%q names a model, but your own agent chooses it; write %s", written, Host)
	case s.model == "" && (s.kind == "ollama" || s.kind == "compatible"):
		return spec{}, fmt.Errorf("%s needs a model; write %[1]s:MODEL", s.kind)
	case strings.HasPrefix(s.model, "-") || text.Printable(text.Line(s.model)) != s.model:
		return spec{}, fmt.Errorf("%q is not a model's name; write %s:MODEL", s.model, s.kind)
	}
	return s, nil
}

// specOf is a backend with its default model.
func specOf(kind string) spec {
	switch kind {
	case "anthropic":
		return spec{kind, api.DefaultAnthropic}
	case "openai":
		return spec{kind, api.DefaultOpenAI}
	}
	return spec{kind: kind}
}

func (s spec) String() string {
	if s.model == "" {
		return s.kind
	}
	return s.kind + ":" + s.model
}

// SelfHosted reports whether a spec names a server of the user's own choosing.
func SelfHosted(written string) bool {
	s, _ := parseSpec(written)
	return s.kind == "ollama" || s.kind == "compatible"
}

// Known reports whether written names a backend.
func Known(written string) bool {
	_, err := parseSpec(written)
	return err == nil
}
