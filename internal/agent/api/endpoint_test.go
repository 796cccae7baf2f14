package api

import (
	"strings"
	"testing"

	"ralplan/internal/agent"
	"ralplan/internal/modeltest"
)

func TestAddressWithAndWithoutItsVersion(t *testing.T) {
	_, server := serve(t, "ollama", modeltest.Steps(approve))
	for _, end := range []string{"", "/", "/v1", "/v1/"} {
		t.Setenv("ANTHROPIC_BASE_URL", server.URL+end+"\n")
		t.Setenv("OPENAI_BASE_URL", server.URL+end+"\n")
		for _, open := range []func(string) (agent.Agent, error){
			Anthropic, OpenAI, func(name string) (agent.Agent, error) { return Compatible(name, server.URL+end, 0) },
		} {
			a, err := open("model")
			must(t, err)
			newTurn(t).wantApproval(t, a)
		}
	}
}

func TestAddressWithAPathIsKept(t *testing.T) {
	for address, want := range map[string]string{
		"https://example.com/v1beta/openai/":      "https://example.com/v1beta/openai",
		"https://example.com/v1/chat/completions": "https://example.com/v1",
		"https://example.com/chat/completions":    "https://example.com",
	} {
		if got := agent.OpenAIBase(address); got != want {
			t.Errorf("%s: %s, want %s", address, got, want)
		}
	}
}

func TestGatewayGetsTheHeadersOfClaudeCode(t *testing.T) {
	a, server := serve(t, "anthropic", modeltest.Steps(approve))
	newTurn(t).wantApproval(t, a)
	t.Setenv("ANTHROPIC_API_KEY", "")
	t.Setenv("ANTHROPIC_AUTH_TOKEN", "dummy-token\n")
	a, err := Anthropic(DefaultAnthropic)
	must(t, err)
	newTurn(t).wantApproval(t, a)
	for i, want := range [][3]string{{"2023-06-01", anthropicKey, ""}, {"2023-06-01", "", "Bearer dummy-token"}} {
		header := server.Exchanges()[i].Header
		if got := [3]string{header.Get("Anthropic-Version"), header.Get("X-Api-Key"), header.Get("Authorization")}; got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func TestVariablesThatCannotWork(t *testing.T) {
	for _, c := range []struct{ key, address, want string }{
		{"dummy", "localhost:8080", "is not an address"},
		{"dummy", "http://bad host", "is not an address"},
		{"dummy\u3000key", "http://localhost", "copy the key again"},
		{`"dummy"`, "http://localhost", "copy the key again"},
	} {
		t.Setenv("OPENAI_API_KEY", c.key)
		t.Setenv("RALPLAN_API_KEY", c.key)
		t.Setenv("OPENAI_BASE_URL", c.address)
		if _, err := OpenAI(DefaultOpenAI); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("openai, %+v: %v", c, err)
		}
		if _, err := Compatible("local", c.address, 0); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("compatible, %+v: %v", c, err)
		}
	}
}
