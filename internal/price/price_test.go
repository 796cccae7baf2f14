package price

import (
	"math"
	"testing"

	"ralplan/internal/agent"
)

func TestOf(t *testing.T) {
	for _, c := range []struct {
		provider, model string
		want            Rates
	}{
		{"anthropic", "claude-opus-5", Rates{5, 25, 0.5, 6.25}},
		{"anthropic", "claude-haiku-4-5", Rates{1, 5, 0.1, 1.25}},
		{"openai", "gpt-5.6-sol", Rates{5, 30, 0.5, 6.25}},
		{"openai", "gpt-5.5", Rates{5, 30, 0.5, 5}},
		{"openai", "gpt-4o", Rates{2.5, 10, 1.25, 2.5}},
		{"openai", "gpt-5.5-pro", Rates{30, 180, 30, 30}},
		{"anthropic", "claude-opus", Rates{}},
		{"anthropic", "claude-opus-5-99", Rates{}},
		{"anthropic", "gpt-4o", Rates{}},
		{"openai", "", Rates{}},
	} {
		if got, known := Of(c.provider, c.model); got != c.want || known != (c.want != Rates{}) {
			t.Errorf("%s:%s: %+v, known %v; want %+v", c.provider, c.model, got, known, c.want)
		}
	}
}

func TestApply(t *testing.T) {
	got := Rates{5, 25, 0.5, 6.25}.Apply(agent.Usage{Input: 1000, Output: 2000, CacheRead: 10_000, CacheWrite: 4000, Unpriced: true})
	if got.Unpriced || math.Abs(got.Cost-0.085) > 1e-12 {
		t.Errorf("%+v, want $0.085", got)
	}
}
