// Package price turns tokens into US dollars, at the providers' list prices.
package price

import (
	"strings"
	"sync"
	"time"

	"charm.land/catwalk/pkg/catwalk"
	"charm.land/catwalk/pkg/embedded"

	"ralplan/internal/agent"
)

// Rates are US dollars for a million tokens. The zero Rates are a local model's.
type Rates struct{ Input, Output, CacheRead, CacheWrite float64 }

// Apply returns usage with its cost.
func (r Rates) Apply(usage agent.Usage) agent.Usage {
	usage.Cost = (r.Input*float64(usage.Input) + r.Output*float64(usage.Output) +
		r.CacheRead*float64(usage.CacheRead) + r.CacheWrite*float64(usage.CacheWrite)) / 1e6
	usage.Unpriced = false
	return usage
}

// Of returns the rates of a model of "anthropic" or "openai". It never guesses
// from a similar name.
func Of(provider, model string) (Rates, bool) {
	for _, listed := range catalog()[catwalk.InferenceProvider(provider)] {
		if listed.ID == model || isSnapshot(listed.ID, model) {
			return ratesOf(listed), true
		}
	}
	return Rates{}, false
}

var catalog = sync.OnceValue(func() map[catwalk.InferenceProvider][]catwalk.Model {
	models := map[catwalk.InferenceProvider][]catwalk.Model{}
	for _, provider := range embedded.GetAll() {
		if provider.ID == catwalk.InferenceProviderAnthropic || provider.ID == catwalk.InferenceProviderOpenAI {
			models[provider.ID] = provider.Models
		}
	}
	return models
})

// isSnapshot reports whether id is the dated name that alias stands for.
func isSnapshot(id, alias string) bool {
	date, ok := strings.CutPrefix(id, alias+"-")
	_, err := time.Parse("20060102", date)
	return ok && err == nil
}

// ratesOf reads the catalog's two cache prices by their size, as it has them in
// either field: a read costs less than plain input, and a write no less.
func ratesOf(m catwalk.Model) Rates {
	rates := Rates{Input: m.CostPer1MIn, Output: m.CostPer1MOut, CacheRead: m.CostPer1MIn, CacheWrite: m.CostPer1MIn}
	for _, cached := range []float64{m.CostPer1MInCached, m.CostPer1MOutCached} {
		if cached > 0 {
			rates.CacheRead, rates.CacheWrite = min(rates.CacheRead, cached), max(rates.CacheWrite, cached)
		}
	}
	return rates
}
