package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"ralplan/internal/modeltest/scenario"
)

func TestDoctorSaysHowToMendAndSpendsNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.ralplan("doctor").wantExit(1).wantOutput("npm install -g @openai/codex", "set ANTHROPIC_API_KEY", "ralplan demo")

	server := s.withModel(scenario.Script)
	ollama := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"models":[{"name":"qwen3:latest"}]}`)
	}))
	defer ollama.Close()
	s.setenv("OLLAMA_HOST="+ollama.URL, "RALPLAN_CRITIC=ollama:qwen3")
	ready := s.ralplan("doctor", "--json").wantExit(0).wantOutput(`"planner": "anthropic:`, `"critic": "ollama:qwen3"`, "running, with qwen3:latest", "a key is set for 127.0.0.1:")
	s.wantNoKey(ready.stdout + ready.stderr)
	s.setenv("RALPLAN_CRITIC=ollama:gemma")
	s.ralplan("doctor").wantExit(1).wantOutput("ollama pull gemma")
	if requests := len(server.Exchanges()); requests > 0 {
		t.Errorf("%d requests to a model", requests)
	}
}

func TestDoctorTakesTheFirstClientThatIsLoggedIn(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.withClient("claude")
	s.withClient("codex")
	s.ralplan("doctor").wantExit(1).wantOutput("claude auth login", "codex login")
	server := s.withModel(scenario.Script)
	s.ralplan("doctor", "--json").wantExit(0).wantOutput(`"planner": "claude"`, "uses an API key", "uses the provider at OPENAI_BASE_URL")
	s.setenv("ANTHROPIC_API_KEY=")
	s.ralplan("doctor", "--json").wantExit(0).wantOutput(`"planner": "codex"`)
	if requests := len(server.Exchanges()); requests > 0 {
		t.Errorf("%d requests to a model", requests)
	}
}

func TestDoctorNoticesABrokenSetUp(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ralplan("setup", "cursor").wantExit(0)
	s.ralplan("doctor", "--json").wantOutput(`"host": "cursor"`, `"problems": []`)
	must(t, os.Remove(s.path(".cursor/hooks.json")))
	s.ralplan("doctor").wantOutput("hooks.json is missing or out of date; run `ralplan setup cursor`")
}

func TestProjectSettingsGuideButCannotRedirect(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	server := s.withModel(scenario.Script)
	s.write(".omc/ralplan.toml", "base_url = '"+server.URL+"/v1'\n")
	s.ralplan(scenario.Task, "--backend", "compatible:local").wantExit(2).wantOutput(`cannot set "base_url"`)
	s.write(".omc/ralplan.toml", "[critic]\nguidanc = 'x'\n")
	s.ralplan("doctor").wantExit(2).wantOutput(`ralplan.toml: unknown key "critic.guidanc"; did you mean "critic.guidance"?`)

	const guidance = "환불 경로를 꼭 확인할 것."
	s.write(".omc/ralplan.toml", "\uFEFFmax_rounds = 1\r\n[critic]\r\nguidance = '"+guidance+"'\r\n")
	s.ralplan(scenario.Task, "--max-rounds", "2", "--json").wantConsensus()
	for _, e := range server.Exchanges() {
		if role, _ := e.Turn(); e.Holds(guidance) != (role == "critic") {
			t.Errorf("the %s holds the Critic's guidance: %v", role, e.Holds(guidance))
		}
	}
}
