package api

import (
	"encoding/json"
	"testing"

	"ralplan/internal/agent"
	"ralplan/internal/modeltest"
)

func TestEachModelGetsTheSettingsThatItTakes(t *testing.T) {
	type settings struct {
		maxTokens int
		thinking  string // Anthropic's type, or OpenAI's effort
		encrypted bool
	}
	for _, c := range []struct {
		open  func(string) (agent.Agent, error)
		model string
		want  settings
	}{
		{Anthropic, DefaultAnthropic, settings{64_000, "adaptive", false}},
		{Anthropic, "claude-fable-5-2", settings{64_000, "adaptive", false}},
		{Anthropic, "us.anthropic.claude-opus-4-6-v1", settings{64_000, "adaptive", false}},
		{Anthropic, "anthropic/claude-haiku-4.5", settings{maxTokens: 32_000}},
		{Anthropic, "claude-haiku-4-5-20251001", settings{maxTokens: 32_000}},
		{Anthropic, "claude-sonnet-4-20250514", settings{maxTokens: 32_000}},
		{Anthropic, "claude-opus-4-1", settings{maxTokens: 32_000}},
		{Anthropic, "deepseek-v4-pro", settings{maxTokens: 32_000}},
		{OpenAI, DefaultOpenAI, settings{encrypted: true}},
		{OpenAI, "gpt-6-astra", settings{encrypted: true}},
		{OpenAI, "gpt-5.4-mini", settings{thinking: "medium", encrypted: true}},
		{OpenAI, "gpt-5-pro", settings{encrypted: true}},
		{OpenAI, "o3", settings{encrypted: true}},
		{OpenAI, "gpt-5-chat-latest", settings{}},
		{OpenAI, "gpt-4o-mini", settings{}},
		{OpenAI, "ft:gpt-4.1:shop", settings{}},
	} {
		t.Run(c.model, func(t *testing.T) {
			_, server := serve(t, "ollama", modeltest.Steps(approve))
			a, err := c.open(c.model)
			must(t, err)
			newTurn(t).wantApproval(t, a)
			var body struct {
				MaxTokens int `json:"max_tokens"`
				Thinking  struct{ Type string }
				Reasoning struct{ Effort string }
				Include   []string
			}
			must(t, json.Unmarshal(server.Exchanges()[0].Body, &body))
			if got := (settings{body.MaxTokens, body.Thinking.Type + body.Reasoning.Effort, body.Include != nil}); got != c.want {
				t.Errorf("%+v, want %+v", got, c.want)
			}
		})
	}
}
