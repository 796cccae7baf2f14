package backend

import (
	"strings"
	"testing"

	"ralplan/internal/agent"
	"ralplan/internal/config"
)

// choose casts every role on a machine with no client, and keys for the given variables.
func choose(t *testing.T, settings string, keys ...string) (Cast, error) {
	t.Helper()
	for _, name := range []string{"PATH", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", t.TempDir())
	for _, name := range keys {
		t.Setenv(name, "dummy")
	}
	s := config.Default()
	for pair := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(pair, "=")
		if err := s.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	return Choose(t.Context(), s, config.Roles...)
}

func TestChoose(t *testing.T) {
	for _, c := range []struct{ settings, planner, critic, notice string }{
		{"", "anthropic:claude-opus-5", "anthropic:claude-opus-5", "Using anthropic:claude-opus-5"},
		{"backend=OpenAI:gpt-5.5 critic=ollama:qwen3:8b", "openai:gpt-5.5", "ollama:qwen3:8b", ""},
		{"backend=ollama:qwen3 critic=codex", "ollama:qwen3", "ollama:qwen3", "The critic falls back to ollama:qwen3: codex was asked for, and is not installed."},
		{"backend=host critic=claude", "host", "host", "falls back to host"},
		{"backend=openai critic=ollama:qwen3 budget=1", "openai:gpt-5.6-sol", "ollama:qwen3", ""},
		{"backend=anthropic budget=1", "anthropic:claude-opus-5", "anthropic:claude-opus-5", ""},
		{"backend=openai base_url=http://localhost:1", "openai:gpt-5.6-sol", "openai:gpt-5.6-sol", "No role uses base_url"},
	} {
		cast, err := choose(t, c.settings, "ANTHROPIC_API_KEY", "OPENAI_API_KEY")
		planner, critic := cast.Players["planner"], cast.Players["critic"]
		if err != nil || planner.Spec != c.planner || critic.Spec != c.critic || (critic.Agent == nil) != (c.critic == Host) {
			t.Errorf("%s: %+v, %v", c.settings, cast, err)
		}
		if notices := strings.Join(cast.Notices, "\n"); !strings.Contains(notices, c.notice) || len(cast.Notices) != min(len(c.notice), 1) {
			t.Errorf("%s: notices %q", c.settings, notices)
		}
		if (critic.Fallback != "") != strings.Contains(c.notice, "falls back") {
			t.Errorf("%s: fallback %q", c.settings, critic.Fallback)
		}
	}
}

func TestRefusals(t *testing.T) {
	for settings, want := range map[string]string{
		"backend=cluade":                    `did you mean "claude"?`,
		"critic=gemini":                     `the critic: unknown backend "gemini"; the backends are`,
		"backend=ollama":                    "write ollama:MODEL",
		"backend=host:opus":                 "write host",
		"backend=claude:--bare":             "not a model's name",
		"backend=codex":                     "codex is not ready",
		"critic=compatible:local":           "--base-url",
		"critic=openai":                     "set OPENAI_API_KEY",
		"backend=anthropic:next budget=1":   "the price of anthropic:next is unknown",
		"critic=host budget=1":              "the price of host is unknown",
		"critic=ollama:120b-cloud budget=1": "is unknown",
	} {
		if _, err := choose(t, settings, "ANTHROPIC_API_KEY"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", settings, err, want)
		}
	}
	if _, err := choose(t, ""); err == nil || !strings.Contains(err.Error(), "ralplan demo") {
		t.Errorf("with nothing ready: %v", err)
	}
}

type spending struct {
	agent.Observer
	agent.Usage
}

func (s *spending) Spent(usage agent.Usage) { s.Usage = usage }

func TestPricing(t *testing.T) {
	million := agent.Usage{Output: 1e6, Unpriced: true}
	for _, c := range []struct {
		spec        spec
		spent, want agent.Usage
	}{
		{specOf("anthropic"), million, agent.Usage{Output: 1e6, Cost: 25}},
		{specOf("anthropic"), agent.Usage{Unpriced: true}, agent.Usage{Unpriced: true}},
		{spec{"codex", "gpt-5.5"}, million, agent.Usage{Output: 1e6, Cost: 30}},
		{spec{"codex", ""}, million, million},
		{spec{"claude", "opus"}, agent.Usage{Output: 1, Cost: 2}, agent.Usage{Output: 1, Cost: 2}},
		{spec{"ollama", "qwen3"}, million, agent.Usage{Output: 1e6}},
		{spec{"compatible", "gpt-5.5"}, million, million},
	} {
		var got spending
		if (pricingObserver{&got, c.spec}).Spent(c.spent); got.Usage != c.want {
			t.Errorf("%s: %+v, want %+v", c.spec, got.Usage, c.want)
		}
	}
}
