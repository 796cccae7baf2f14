package backend

import (
	"context"
	"encoding/json"
	"strings"

	"ralplan/internal/agent"
	"ralplan/internal/price"
)

// priced reports whether the cost of a turn will be known. Claude Code reports its own.
func (s spec) priced() bool {
	if s.kind == "claude" {
		return true
	}
	_, known := s.rates()
	return known
}

func (s spec) rates() (rates price.Rates, known bool) {
	switch s.kind {
	case "anthropic":
		return price.Of("anthropic", s.model)
	case "openai", "codex":
		return price.Of("openai", s.model)
	case "ollama":
		return price.Rates{}, !strings.HasSuffix(s.model, "cloud")
	}
	return price.Rates{}, false
}

// pricedAgent adds the cost to usage that its agent reports without one.
type pricedAgent struct {
	agent agent.Agent
	spec  spec
}

func (a pricedAgent) Answer(ctx context.Context, request agent.Request) (json.RawMessage, error) {
	request.Observer = pricingObserver{request.Observer, a.spec}
	return a.agent.Answer(ctx, request)
}

type pricingObserver struct {
	agent.Observer
	spec spec
}

func (o pricingObserver) Spent(usage agent.Usage) {
	// A response of no tokens is a server that does not count them.
	if rates, known := o.spec.rates(); known && usage.Unpriced && (usage.Tokens() > 0 || rates == price.Rates{}) {
		usage = rates.Apply(usage)
	}
	o.Observer.Spent(usage)
}
