package api

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ralplan/internal/agent"
	"ralplan/internal/modeltest"
)

func TestOverflowGetsLessEvidence(t *testing.T) {
	for _, backend := range backends {
		t.Run(backend, func(t *testing.T) {
			overflows := 0
			next := modeltest.Steps(modeltest.Use(read("long.txt")), modeltest.Use(read("long.txt"), read("pay.go")), approve)
			a, server := serve(t, backend, func(r modeltest.Request) modeltest.Step {
				if len(r.Body) > 40_000 {
					overflows++
					return modeltest.Fail(modeltest.ContextOverflow)
				}
				return next(r)
			})
			u := newTurn(t)
			u.addEvidence(40)
			u.Shared = append(u.Shared, agent.Block{Text: "The old plan.", Superseded: true}, agent.Block{Text: "The plan."})
			u.wantApproval(t, a)
			exchanges := server.Exchanges()
			for _, want := range []string{"The task:", "The plan.", "func Charge", "Your turn"} {
				if !exchanges[len(exchanges)-1].Holds(want) {
					t.Errorf("the last request lacks %q", want)
				}
			}
			if !exchanges[0].Holds("The old plan.") || exchanges[1].Holds("The old plan.") {
				t.Error("the old plan should stay for the cache, and go for the window")
			}
			before := overflows
			u.wantApproval(t, a)
			if overflows != before {
				t.Error("the next turn forgot the window")
			}
		})
	}
}

func TestOverflowWithNothingToLeaveOutIsFatal(t *testing.T) {
	for _, backend := range backends {
		t.Run(backend, func(t *testing.T) {
			a, server := serve(t, backend, modeltest.Steps(modeltest.Fail(modeltest.ContextOverflow)))
			u := newTurn(t)
			u.addEvidence(40)
			u.wantFailure(t, a, agent.Fatal, "context")
			if requests := len(server.Exchanges()); requests > 8 {
				t.Errorf("%d requests", requests)
			}
		})
	}
}

func TestGuessedWindowRulesNothingOut(t *testing.T) {
	a, _ := serve(t, "compatible", modeltest.Steps(modeltest.Fail(modeltest.ContextOverflow), approve))
	u := newTurn(t)
	u.addEvidence(2)
	u.wantApproval(t, a)
	u.Own += strings.Repeat(" a long plan", 2000)
	u.wantApproval(t, a)
}

func TestOllamaIsNeverSentMoreThanItHolds(t *testing.T) {
	loaded := func(window string) []canned {
		return []canned{
			{200, nil, `{"models":[]}`}, {200, nil, `{"done":true}`},
			{200, nil, `{"models":[{"name":"qwen3:latest","context_length":` + window + `}]}`}, approvals["compatible"],
		}
	}
	u := newTurn(t)
	u.addEvidence(40)
	a, bodies := play(t, "ollama", loaded("8192")...)
	u.wantApproval(t, a)
	if body := bodies()[3]; len(body) > 3*8192 || !strings.Contains(body, "evidence 1:") || !strings.Contains(body, `"max_tokens"`) {
		t.Errorf("a request of %d bytes", len(body))
	}
	a, bodies = play(t, "ollama", loaded("2048")...)
	u.wantFailure(t, a, agent.Fatal, "OLLAMA_CONTEXT_LENGTH")
	if len(bodies()) != 3 {
		t.Error("a prompt was sent that Ollama would cut")
	}
}

func TestPromptThatOllamaCutIsSentAgainSmaller(t *testing.T) {
	for _, counted := range []string{"8192", "4098"} {
		a, bodies := play(t, "ollama", canned{200, nil, `{"models":[{"name":"qwen3:latest","context_length":8192}]}`},
			events(`{"choices":[{"delta":{"content":"{\"critic\":{}}"},"finish_reason":"stop"}],"usage":{"prompt_tokens":`+counted+`}}`), approvals["compatible"])
		u := newTurn(t)
		u.addEvidence(40)
		u.wantApproval(t, a)
		if sent := bodies(); len(sent[2]) >= len(sent[1]) {
			t.Errorf("%d bytes after %d", len(sent[2]), len(sent[1]))
		}
	}
}

func TestReplyThatThePromptLeftNoRoomFor(t *testing.T) {
	a, server := serve(t, "compatible", modeltest.Steps(modeltest.Fail(modeltest.OutputLimit), approve))
	u := newTurn(t)
	u.addEvidence(10)
	u.wantApproval(t, a)
	if sent := server.Exchanges(); len(sent[1].Body) > len(sent[0].Body)*3/4 {
		t.Errorf("%d bytes after %d", len(sent[1].Body), len(sent[0].Body))
	}
}

func TestCalibrate(t *testing.T) {
	w := window{stated: 8000, usable: 8000}
	w.calibrate(1000, 500)
	w.calibrate(1000, 2000)
	w.calibrate(1000, 1100)
	if w.usable != 4000 {
		t.Errorf("%+v, want half of the window", w)
	}
}

func TestOllamaURL(t *testing.T) {
	for host, want := range map[string]string{
		"": "http://127.0.0.1:11434", "0.0.0.0": "http://127.0.0.1:11434", ":8000": "http://127.0.0.1:8000",
		"box": "http://box:11434", `"box:1"`: "http://box:1", "[::1]": "http://[::1]:11434",
		"https://example.com/ollama/": "https://example.com/ollama", "http://box:1/v1": "http://box:1",
	} {
		t.Setenv("OLLAMA_HOST", host)
		if got := ollamaURL(); got != want {
			t.Errorf("%q: %s, want %s", host, got, want)
		}
	}
}

func TestFitDropsOnlyEvidence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var brief agent.Brief
		kept := 0
		for _, size := range rapid.SliceOfN(rapid.IntRange(1, 3000), 0, 30).Draw(t, "sizes") {
			block := agent.Block{Text: strings.Repeat("결", size)}
			if block.Evidence = rapid.Bool().Draw(t, "evidence"); !block.Evidence {
				block.Text += "kept"
				kept++
			}
			brief.Shared = append(brief.Shared, block)
		}
		c := &conversation{brief: brief}
		c.share(func(string) bool { return true })
		tokens := rapid.IntRange(1000, 100_000).Draw(t, "window")
		if fits := c.fit(window{usable: tokens}); fits && c.tokens() > room(tokens) || !fits && c.bare() <= room(tokens) {
			t.Fatalf("fits %v: %d tokens in %d", fits, c.tokens(), tokens)
		}
		if got := strings.Count(strings.Join(c.shared, ""), "kept"); got != kept {
			t.Fatalf("%d of %d blocks that are no evidence", got, kept)
		}
		if before := c.tokens(); c.canShrink() && (!c.fit(window{usable: c.smallerWindow()}) || c.tokens() >= before) {
			t.Fatalf("%d tokens shrank to %d", before, c.tokens())
		}
	})
}
