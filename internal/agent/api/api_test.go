package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"ralplan/internal/agent"
	"ralplan/internal/modeltest"
	"ralplan/internal/repo"
)

const (
	anthropicKey  = "dummy-anthropic-key"
	openAIKey     = "dummy-openai-key"
	compatibleKey = "dummy-compatible-key"
)

var backends = []string{"anthropic", "openai", "ollama", "compatible"}

type verdict struct {
	Verdict string `json:"verdict"`
	Note    string `json:"note,omitempty"`
}

var approve = modeltest.Reply("critic", verdict{Verdict: "approve"})

// turn is a Critic's turn in a small repository, and its observer.
type turn struct {
	agent.Request
	lookups, notices []string
	usage            agent.Usage
}

func (u *turn) Looked(lookup repo.Lookup) { u.lookups = append(u.lookups, lookup.String()) }
func (u *turn) Spent(usage agent.Usage)   { u.usage = u.usage.Add(usage) }
func (u *turn) Notice(message string)     { u.notices = append(u.notices, message) }

func newTurn(tb testing.TB) *turn {
	tb.Helper()
	dir := tb.TempDir()
	for name, content := range map[string]string{
		"pay.go": "package pay\n\nfunc Charge() {}\n", "mail.go": "package pay\n\nfunc Mail() {}\n",
		"long.txt": strings.Repeat("a line of a long file, as long as a line of code\n", 400),
	} {
		must(tb, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	r, err := repo.Open(dir)
	must(tb, err)
	schema, err := jsonschema.For[struct {
		Architect verdict `json:"architect,omitzero"`
		Critic    verdict `json:"critic,omitzero"`
	}](nil)
	must(tb, err)
	u := &turn{}
	u.Request = agent.Request{Repo: r, Observer: u, Brief: agent.Brief{
		System: strings.Repeat("Review plans with care. ", 200), Schema: schema,
		Shared: []agent.Block{{Text: "The task: retry payments."}}, Reply: "critic", Own: "# Your turn: critic, round 1",
	}}
	return u
}

// addEvidence adds blocks of about 1,000 tokens.
func (u *turn) addEvidence(blocks int) {
	for range blocks {
		u.Shared = append(u.Shared, agent.Block{Evidence: true, Text: fmt.Sprintf("evidence %d:%s", len(u.Shared), strings.Repeat(" code", 600))})
	}
}

func (u *turn) wantApproval(tb testing.TB, a agent.Agent) {
	tb.Helper()
	reply, err := a.Answer(tb.Context(), u.Request)
	if err != nil || string(reply) != `{"verdict":"approve"}` {
		tb.Fatalf("reply %s, error %v", reply, err)
	}
}

func (u *turn) wantFailure(t *testing.T, a agent.Agent, kind agent.Kind, words string) (resetAt time.Time) {
	t.Helper()
	_, err := a.Answer(t.Context(), u.Request)
	failure, ok := errors.AsType[*agent.Failure](err)
	if !ok || failure.Kind != kind || !strings.Contains(failure.Message, words) {
		t.Fatalf("got %#v, want kind %d with %q", err, kind, words)
	}
	return failure.ResetAt
}

// connect points every provider at url, and returns one of them.
func connect(tb testing.TB, backend, url string) agent.Agent {
	tb.Helper()
	for name, value := range map[string]string{
		"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": anthropicKey, "ANTHROPIC_AUTH_TOKEN": "", "ANTHROPIC_CUSTOM_HEADERS": "",
		"OPENAI_BASE_URL": url + "/v1", "OPENAI_API_KEY": openAIKey + "\r\n", "OPENAI_CUSTOM_HEADERS": "X-Gateway: " + openAIKey,
		"OLLAMA_HOST": url, "RALPLAN_API_KEY": compatibleKey,
	} {
		tb.Setenv(name, value)
	}
	a, err := Ollama("qwen3", 0), error(nil)
	switch backend {
	case "anthropic":
		a, err = Anthropic(DefaultAnthropic)
	case "openai":
		a, err = OpenAI(DefaultOpenAI)
	case "compatible":
		a, err = Compatible("local", url+"/v1", 0)
	}
	must(tb, err)
	return a
}

func serve(t *testing.T, backend string, script modeltest.Script) (agent.Agent, *modeltest.Server) {
	t.Helper()
	server := modeltest.Start(script)
	t.Cleanup(func() {
		server.Close()
		if refused := server.Refused(); refused != nil {
			t.Errorf("the server refused: %q", refused)
		}
	})
	return connect(t, backend, server.URL), server
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func read(path string) modeltest.Call { return modeltest.Tool("read", "path", path) }

func TestLooksUpThenRepliesWithNoFurtherRequest(t *testing.T) {
	for _, backend := range backends {
		t.Run(backend, func(t *testing.T) {
			a, server := serve(t, backend, modeltest.Steps(
				modeltest.Use(read("pay.go"), modeltest.Tool("write", "path", "x"), read("mail.go"), read("../outside")), approve))
			u := newTurn(t)
			u.wantApproval(t, a)
			exchanges := server.Exchanges()
			if len(exchanges) != 2 {
				t.Fatalf("%d requests, want 2", len(exchanges))
			}
			results := exchanges[1].Results
			if len(results) != 4 || !strings.Contains(results[0].Text, "func Charge") || !strings.Contains(results[2].Text, "func Mail") {
				t.Errorf("results %+v", results)
			}
			if !slices.Equal(u.lookups, []string{"read pay.go", "read mail.go"}) {
				t.Errorf("lookups %q", u.lookups)
			}
			want := agent.Usage{Unpriced: true}
			for _, e := range exchanges {
				want = want.Add(agent.Usage{Input: int64(e.Usage.Input), Output: int64(e.Usage.Output), CacheRead: int64(e.Usage.CacheRead), CacheWrite: int64(e.Usage.CacheWrite)})
			}
			if u.usage != want {
				t.Errorf("usage %+v, want %+v", u.usage, want)
			}
		})
	}
}

func TestKeyGoesOnlyToItsProvider(t *testing.T) {
	for _, backend := range backends {
		t.Run(backend, func(t *testing.T) {
			a, server := serve(t, backend, modeltest.Steps(approve))
			newTurn(t).wantApproval(t, a)
			header := fmt.Sprint(server.Exchanges()[0].Header)
			for owner, key := range map[string]string{"anthropic": anthropicKey, "openai": openAIKey, "compatible": compatibleKey} {
				if strings.Contains(header, key) != (owner == backend) {
					t.Errorf("the key of %s, and the header %s", owner, header)
				}
			}
		})
	}
}

func TestProseIsAnsweredWithinTheConversation(t *testing.T) {
	for _, backend := range backends {
		t.Run(backend, func(t *testing.T) {
			for _, prose := range []string{"It looks fine.", ""} {
				a, server := serve(t, backend, modeltest.Steps(modeltest.Use(read("pay.go")), modeltest.Say(prose), approve))
				newTurn(t).wantApproval(t, a)
				if !server.Exchanges()[2].Holds("func Charge") {
					t.Error("the last request lost what was read")
				}
			}
		})
	}
}

func TestReplyAsTextIsTaken(t *testing.T) {
	for _, backend := range backends {
		t.Run(backend, func(t *testing.T) {
			a, _ := serve(t, backend, modeltest.Steps(modeltest.Say("```json\n"+string(approve.Reply)+"\n```"), modeltest.Fail(modeltest.Refusal)))
			newTurn(t).wantApproval(t, a)
		})
	}
}

func TestLongSearchIsAskedToReply(t *testing.T) {
	for _, backend := range backends {
		t.Run(backend, func(t *testing.T) {
			steps := slices.Repeat([]modeltest.Step{modeltest.Use(read("pay.go"))}, maxSteps)
			a, server := serve(t, backend, modeltest.Steps(append(steps, approve)...))
			newTurn(t).wantApproval(t, a)
			if last := server.Exchanges()[maxSteps]; !last.Holds("No more look-ups") && len(last.Tools) > 0 {
				t.Error("the last request still invites look-ups")
			}
		})
	}
}

// Whatever a turn or a step adds, the next request reads all that came before from the cache.
func TestAnthropicCacheAlwaysHits(t *testing.T) {
	wide := modeltest.Use(slices.Repeat([]modeltest.Call{read("pay.go")}, maxCalls)...)
	a, server := serve(t, "anthropic", nil)
	u := newTurn(t)
	shared := 0
	for round, growth := range []int{2, 0, 1, agent.Lookback - 1, agent.Lookback, 3 * agent.Lookback} {
		server.Play(modeltest.Steps(wide, wide, approve))
		u.addEvidence(growth)
		u.Own = fmt.Sprint("# Your turn: critic, round ", round)
		u.wantApproval(t, a)
		exchanges := server.Exchanges()[3*round:]
		if first := exchanges[0].Usage; first.CacheRead < shared {
			t.Errorf("after %d more blocks: %+v, want %d read", growth, first, shared)
		}
		for i := range 2 {
			if before, after := exchanges[i].Usage, exchanges[i+1].Usage; after.CacheRead != before.CacheRead+before.CacheWrite {
				t.Errorf("step %d: %+v after %+v", i+2, after, before)
			}
		}
		const own = 50 // tokens, at most
		shared = exchanges[0].Usage.CacheRead + exchanges[0].Usage.CacheWrite - own
	}
}

func TestOpenAIRequest(t *testing.T) {
	a, server := serve(t, "openai", modeltest.Steps(modeltest.Use(read("pay.go")), approve))
	u := newTurn(t)
	u.wantApproval(t, a)
	u.addEvidence(3)
	u.wantApproval(t, a)
	var bodies [3]struct {
		Store   *bool
		Include []string
		Key     string `json:"prompt_cache_key"`
	}
	exchanges := server.Exchanges()
	for i := range bodies {
		must(t, json.Unmarshal(exchanges[i].Body, &bodies[i]))
		if body := bodies[i]; body.Store == nil || *body.Store || len(body.Include) != 1 || body.Key == "" || body.Key != bodies[0].Key {
			t.Errorf("request %d: %+v", i, body)
		}
	}
	if !exchanges[1].Holds("reasoning-1") {
		t.Error("the reasoning was not sent back")
	}
	if marks := strings.Count(string(exchanges[2].Body), "prompt_cache_breakpoint"); marks != 2 {
		t.Errorf("%d cache marks, want the old end of the shared part and the new", marks)
	}
}
