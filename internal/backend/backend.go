// Package backend decides who plays each role.
package backend

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ralplan/internal/agent"
	"ralplan/internal/agent/api"
	"ralplan/internal/agent/claude"
	"ralplan/internal/agent/codex"
	"ralplan/internal/config"
)

// Cast is who plays the roles.
type Cast struct {
	Players map[string]Player
	Notices []string // lines for standard error
}

// Player is who plays one role.
type Player struct {
	Spec  string
	Agent agent.Agent // nil for the host
	// Fallback says why the role is not played by the backend that it named.
	Fallback string
}

// Choose casts the given roles. It asks only the backends that it needs whether
// they are ready, and spends no token.
func Choose(ctx context.Context, s config.Settings, roles ...string) (Cast, error) {
	return newChooser(s).cast(ctx, roles)
}

// chooser opens each backend once, so that the roles share its prompt cache.
type chooser struct {
	settings config.Settings
	opened   map[spec]opened
	notices  []string
}

type opened struct {
	agent agent.Agent
	route string // a client's login, or an API's host
	err   error
}

func newChooser(s config.Settings) *chooser { return &chooser{settings: s, opened: map[spec]opened{}} }

func (c *chooser) cast(ctx context.Context, roles []string) (Cast, error) {
	players := map[string]Player{}
	compatible := false
	for _, role := range roles {
		s, fallback, err := c.choose(ctx, role)
		if ctx.Err() != nil {
			return Cast{}, ctx.Err()
		}
		if err != nil {
			return Cast{}, err
		}
		if c.settings.Budget > 0 && !s.priced() {
			return Cast{}, fmt.Errorf("cannot keep to a budget: the price of %s is unknown; name a model with a known price, such as %s, or use --budget 0",
				s, specOf("anthropic"))
		}
		if fallback != "" {
			c.note(fmt.Sprintf("The %s falls back to %s: %s.", role, s, fallback))
		}
		players[role] = Player{Spec: s.String(), Agent: c.opened[s].agent, Fallback: fallback}
		compatible = compatible || s.kind == "compatible"
	}
	if c.settings.BaseURL != "" && !compatible && c.settings.Backend != Host {
		c.note("No role uses base_url: it is the address of compatible:MODEL alone.")
	}
	return Cast{Players: players, Notices: c.notices}, nil
}

// choose lets only a client that is not installed fall back. Whoever names a
// local model or a key's provider has said where the code may go.
func (c *chooser) choose(ctx context.Context, role string) (s spec, fallback string, err error) {
	if written := c.settings.Role(role).Backend; written != "" {
		s, err = c.named(ctx, written)
		if err == nil {
			return s, "", nil
		}
		if !errors.Is(err, agent.ErrNotInstalled) {
			return spec{}, "", fmt.Errorf("the %s: %w", role, err)
		}
		fallback = s.kind + " was asked for, and is not installed"
	}
	if c.settings.Backend != "" {
		s, err = c.named(ctx, c.settings.Backend)
	} else {
		s, err = c.firstReady(ctx)
	}
	return s, fallback, err
}

func (c *chooser) named(ctx context.Context, written string) (spec, error) {
	s, err := parseSpec(written)
	if err != nil {
		return spec{}, err
	}
	if err := c.open(ctx, s); err != nil {
		return s, notReady(s.kind, err)
	}
	return s, nil
}

func notReady(kind string, why error) error { return fmt.Errorf("%s is not ready: %w", kind, why) }

func (c *chooser) firstReady(ctx context.Context) (spec, error) {
	for _, kind := range automatic {
		s := specOf(kind)
		if c.open(ctx, s) == nil {
			c.note(fmt.Sprintf("Using %s, the first backend that is ready; --backend chooses another.", s))
			return s, nil
		}
	}
	return spec{}, ErrNoneReady
}

// ErrNoneReady means that no backend was named, and none was found.
var ErrNoneReady = errors.New("no backend is ready; log in to Claude Code or Codex, set ANTHROPIC_API_KEY or OPENAI_API_KEY, " +
	"or name a local model with --backend ollama:MODEL (`ralplan doctor` checks each; `ralplan demo` needs none)")

func (c *chooser) note(line string) {
	if !slices.Contains(c.notices, line) {
		c.notices = append(c.notices, line)
	}
}

// open returns why s is not ready, if it is not.
func (c *chooser) open(ctx context.Context, s spec) error {
	o, ok := c.opened[s]
	if ok {
		return o.err
	}
	switch s.kind {
	case "claude":
		o.agent = claude.New(s.model)
		o.route, o.err = claude.Login(ctx)
	case "codex":
		o.agent = codex.New(s.model)
		o.route, o.err = codex.Login(ctx)
	case "anthropic":
		o.agent, o.err = api.Anthropic(s.model)
	case "openai":
		o.agent, o.err = api.OpenAI(s.model)
	case "ollama":
		o.agent = api.Ollama(s.model, c.settings.ContextWindow)
	case "compatible":
		o.agent, o.err = api.Compatible(s.model, c.settings.BaseURL, c.settings.ContextWindow)
	}
	if remote, ok := o.agent.(interface{ Host() string }); ok {
		o.route = remote.Host()
	}
	if o.agent != nil {
		o.agent = pricedAgent{o.agent, s}
	}
	c.opened[s] = o
	return o.err
}
