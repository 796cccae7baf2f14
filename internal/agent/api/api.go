// Package api plays a role through a model's HTTP API. One tool loop serves
// every provider; a protocol only translates a conversation and its next step.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"ralplan/internal/agent"
)

// maxSteps bounds the rounds of look-ups in one turn.
const maxSteps = 24

// protocol sends one streaming request. A step that fails still holds the
// usage that was seen.
type protocol interface {
	send(ctx context.Context, c *conversation) (step, error)
}

// windowed is a protocol whose server cuts a long prompt instead of refusing it,
// so that its context window must be known beforehand.
type windowed interface {
	window(ctx context.Context) (tokens int, err error)
}

// model is an agent.Agent. Its usage is unpriced.
type model struct {
	endpoint *endpoint
	protocol protocol

	mu         sync.Mutex // a model answers one turn at a time
	window     window
	cached     int // how many shared blocks the last turn left in the cache
	toldOfTrim bool
	noTool     bool // the server has refused tools
}

// Host is the server that a model of this package sends its requests to.
func (m *model) Host() string { return m.endpoint.host() }

// Answer implements agent.Agent.
func (m *model) Answer(ctx context.Context, request agent.Request) (json.RawMessage, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	reply, err := m.converse(ctx, request)
	switch {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, m.endpoint.failure(err)
}

func (m *model) converse(ctx context.Context, request agent.Request) (json.RawMessage, error) {
	if err := m.measureWindow(ctx, request.Observer); err != nil {
		return nil, err
	}
	c, err := newConversation(request.Brief, m.cached)
	if err != nil {
		return nil, err
	}
	for steps := 1; ; steps++ {
		s, err := m.next(ctx, c, request.Observer)
		if err != nil {
			return nil, err
		}
		m.cached = len(c.shared)
		answer, called := s.reply()
		switch {
		case called || len(s.calls) == 0:
			reply, err := request.Unwrap(answer)
			if err == nil || called || c.closing || agent.IsLimitNotice(answer) {
				return reply, err
			}
		case steps > maxSteps:
			return nil, errEndless
		case c.closing:
			return nil, errLookedOn
		}
		lookUp(ctx, request, s.calls, m.window.usable)
		c.steps = append(c.steps, s)
		c.closing = len(s.calls) == 0 || steps >= maxSteps
	}
}

func (m *model) measureWindow(ctx context.Context, observer agent.Observer) error {
	server, ok := m.protocol.(windowed)
	if !ok {
		return nil
	}
	return m.endpoint.retry(ctx, observer, func() error {
		tokens, err := server.window(ctx)
		m.window.stated = tokens
		m.window.narrow(tokens)
		return err
	})
}

// next gets one step. It sends less, rather than fail, where the server cannot
// take so long a prompt or cannot take tools.
func (m *model) next(ctx context.Context, c *conversation, observer agent.Observer) (step, error) {
	for {
		if fits := c.fit(m.window); !fits || m.noTool {
			c.closing = true // no look-up could be shown
		}
		if m.window.rulesOut(c.tokens()) {
			return step{}, fmt.Errorf("%w: the brief takes about %d tokens without any code", errOverflow, c.tokens())
		}
		if c.trimmed && !m.toldOfTrim {
			m.toldOfTrim = true
			observer.Notice(m.endpoint.name + " has a small context window, so it is shown less code")
		}
		var s step
		err := m.endpoint.retry(ctx, observer, func() (err error) {
			s, err = m.protocol.send(ctx, c)
			if s.usage.Tokens() > 0 || err == nil {
				s.usage.Unpriced = true
				observer.Spent(s.usage)
			}
			return err
		})
		switch {
		case overflowed(err) && c.canShrink():
			m.window.narrow(c.smallerWindow())
		case errors.Is(err, errSqueezed) && c.canShrink() && !c.squeezed:
			c.squeezed = true
			m.window.narrow(c.tokens())
		case errors.Is(err, errCapped):
			observer.Notice(m.endpoint.cause(err) + "; asking again with a higher one")
		case garbled(err) && c.closing:
			return s, errGarbled
		case garbled(err):
			c.closing = true
		case refusedTools(err) && !m.noTool:
			observer.Notice(m.endpoint.name + " takes no tools, so it answers from the code in its brief")
			m.noTool = true
		default:
			m.window.calibrate(c.tokens(), s.promptTokens())
			return s, err
		}
	}
}
