package e2e

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
	"ralplan/internal/planning"
)

const compatibleKey = "dummy-compatible-key-0123456789"

// modelBackends are the specs of every backend that asks a model, the slowest first.
var modelBackends = []string{"claude", "codex", "anthropic", "openai", "ollama:local", "compatible:local"}

// withBackends readies the backends of specs, with script as their model.
func (s *sandbox) withBackends(script modeltest.Script, specs ...string) *modeltest.Server {
	s.t.Helper()
	server := s.withModel(script)
	for _, spec := range specs {
		switch spec {
		case "claude", "codex":
			s.withClient(spec)
		case "compatible:local":
			s.setenv("RALPLAN_BASE_URL="+server.URL+"/v1", "RALPLAN_API_KEY="+compatibleKey)
		}
	}
	return server
}

// wantConsensus checks that the scenario took its seven turns and no more.
func (o outcome) wantConsensus() planning.Report {
	o.t.Helper()
	report := decode[planning.Report](o.wantExit(0))
	var turns []string
	for _, turn := range report.Turns {
		turns = append(turns, string(turn.Role))
	}
	if strings.Join(turns, " ") != "analyst planner architect critic planner architect critic" || report.Rounds != 2 || !report.Consensus {
		o.t.Fatalf("%q: no consensus in two rounds:\n%s", o.args, o.stdout)
	}
	return report
}

func TestEveryBackendWritesTheSamePlan(t *testing.T) {
	t.Parallel()
	reference := newShop(t)
	want := reference.read(reference.planOnHost().Plan)
	// The digest and the record of who played differ.
	neutral := func(plan string) []string {
		return slices.DeleteFunc(strings.Split(plan, "\n"), func(line string) bool {
			return strings.HasPrefix(line, "reviewed:") || strings.Contains(line, "and Critic on ")
		})
	}
	for _, spec := range modelBackends {
		t.Run(spec, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			server := s.withBackends(scenario.Script, spec)
			report := s.ralplan(scenario.Task, "--backend", spec, "--json").wantConsensus()
			if got := s.read(report.Plan); !slices.Equal(neutral(got), neutral(want)) {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
			exchanges := server.Exchanges()
			if len(exchanges) != 9 {
				t.Errorf("%d requests, want one for each turn and each step of look-ups", len(exchanges))
			}
			var billed int64
			for _, e := range exchanges {
				billed += int64(e.Usage.Input + e.Usage.CacheRead + e.Usage.CacheWrite + e.Usage.Output)
			}
			if report.Usage.Tokens() != billed {
				t.Errorf("usage %+v, but the server counted %d tokens", report.Usage.Usage, billed)
			}
			if unknown := spec == "codex" || spec == "compatible:local"; spec != "claude" && report.Usage.Unpriced != unknown {
				t.Errorf("usage %+v, want unpriced: %v", report.Usage.Usage, unknown)
			}
		})
	}
}

func TestRolesOnDifferentBackends(t *testing.T) {
	t.Parallel()
	for _, cast := range [][4]string{{"ollama:local", "anthropic", "compatible:local", "openai"}, {"anthropic", "claude", "openai", "codex"}} {
		t.Run(cast[1]+" and "+cast[3], func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			server := s.withBackends(scenario.Script, cast[:]...)
			report := s.ralplan(scenario.Task, "--analyst", cast[0], "--planner", cast[1], "--architect", cast[2], "--critic", cast[3], "--json").wantConsensus()
			wantPieces(t, "the plan", s.read(report.Plan), "Analyst on "+cast[0], "Planner on "+cast[1], "Architect on "+cast[2], "Critic on "+cast[3])
			specs := map[string]string{"analyst": cast[0], "planner": cast[1], "architect": cast[2], "critic": cast[3]}
			keys := map[string]string{"claude": anthropicKey, "anthropic": anthropicKey, "codex": openAIKey, "openai": openAIKey, "compatible:local": compatibleKey}
			for _, e := range server.Exchanges() {
				role, _ := e.Turn()
				for _, key := range []string{anthropicKey, openAIKey, compatibleKey} {
					if strings.Contains(fmt.Sprint(e.Header), key) != (key == keys[specs[role]]) {
						t.Errorf("the %s, on %s, sent %v", role, specs[role], e.Header)
					}
				}
			}
		})
	}
}

func TestKeyWithALineEnd(t *testing.T) {
	t.Parallel()
	for _, spec := range modelBackends {
		t.Run(spec, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			server := s.withBackends(scenario.Script, spec)
			s.setenv("ANTHROPIC_API_KEY="+anthropicKey+"\r\n", "OPENAI_API_KEY="+openAIKey+"\r\n", "RALPLAN_API_KEY="+compatibleKey+"\r\n")
			askAnalyst(s, spec).wantExit(0)
			if header := fmt.Sprint(server.Exchanges()[0].Header); spec != "ollama:local" && !strings.Contains(header, "-key-0123456789]") {
				t.Errorf("sent %s", header)
			}
		})
	}
}

func TestRolesShareThePromptCache(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	server := s.withModel(scenario.Script)
	usage := s.ralplan(scenario.Task, "--backend", "anthropic", "--json").wantConsensus().Usage
	shared := 0 // the bytes that the turn before marked, up to its own part
	for _, e := range server.Exchanges() {
		if e.Steps > 0 {
			continue
		}
		if role, round := e.Turn(); e.Usage.CacheRead < shared/4 {
			t.Errorf("the %s in round %d read %d tokens from the cache, want %d", role, round, e.Usage.CacheRead, shared/4)
		}
		shared = 0
		for _, block := range e.Blocks[:len(e.Blocks)-1] {
			shared += len(block.JSON)
		}
	}
	want := (5*float64(usage.Input) + 6.25*float64(usage.CacheWrite) + 0.5*float64(usage.CacheRead) + 25*float64(usage.Output)) / 1e6
	if math.Abs(usage.Cost-want) > 1e-9 || len(usage.ByRole) != 4 {
		t.Errorf("usage %+v, want $%f", usage, want)
	}
}

func TestMissingClientFallsBack(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.withModel(scenario.Script)
	run := s.ralplan(scenario.Task, "--critic", "codex", "--json").wantOutput("Using anthropic")
	wantPieces(t, "the plan", s.read(run.wantConsensus().Plan), "Critic on anthropic:claude-opus-5 (codex was asked for, and is not installed)")
	if lines := strings.Count(run.stderr, "codex"); lines != 1 {
		t.Errorf("%d lines about codex in\n%s", lines, run.stderr)
	}
}

func TestLocalModelThatIsDownNeverFallsBack(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	remote := s.withModel(scenario.Script)
	local := modeltest.Start(modeltest.Steps(modeltest.Fail(modeltest.UnknownModel)))
	defer local.Close()
	s.setenv("OLLAMA_HOST=" + local.URL)
	s.ralplan(scenario.Task, "--backend", "ollama:local", "--critic", "codex").wantExit(2).wantOutput("falls back to ollama:local", "ollama pull local")
	if requests := len(remote.Exchanges()); requests > 0 {
		t.Errorf("%d requests went to a remote model", requests)
	}
}

func TestBudget(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	server := s.withBackends(scenario.Script, "compatible:local")
	for _, spec := range []string{"anthropic:claude-of-tomorrow", "compatible:local", "host"} {
		s.ralplan(scenario.Task, "--backend", spec, "--budget", "5").wantExit(2).wantOutput("the price of " + spec + " is unknown")
	}
	if len(server.Exchanges()) > 0 {
		t.Fatal("a run started with a budget that it cannot keep")
	}
	whole := s.ralplan(scenario.Task, "--backend", "anthropic", "--json").wantConsensus()
	must(t, os.RemoveAll(s.path(".omc")))

	s.withModel(scenario.Script) // with an empty cache again
	budget := whole.Usage.Cost - whole.Turns[6].Usage.Cost - whole.Turns[5].Usage.Cost*1.5
	paused := decode[planning.Report](s.ralplan(scenario.Task, "--backend", "anthropic", "--budget", fmt.Sprint(budget), "--json").wantExit(3).wantOutput("--budget"))
	if len(paused.Turns) > 5 || paused.Usage.Cost > budget*1.25 {
		t.Errorf("%d turns and $%f on a budget of $%f", len(paused.Turns), paused.Usage.Cost, budget)
	}
	wantPieces(t, "the best plan so far", s.read(paused.Plan), "Still open")
	s.ralplan("resume").wantExit(3)
	s.ralplan("resume", "--budget", "100", "--json").wantConsensus()
}

func TestSmallContextWindowGetsLessCode(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	server := s.withBackends(scenario.Script, "compatible:local")
	s.setenv("RALPLAN_CONTEXT_WINDOW=14000")
	s.ralplan(scenario.Task, "--backend", "compatible:local", "--json").wantOutput("small context window").wantConsensus()
	exchanges := server.Exchanges()
	if last := exchanges[len(exchanges)-1]; !last.Holds(scenario.Fix) || !last.Holds("Never bill twice.") || last.Usage.Input+last.Usage.CacheRead > 14000*3/4 {
		t.Errorf("the Critic got %+v tokens:\n%s", last.Usage, last.Prompt)
	}
}
