package api

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ralplan/internal/agent"
	"ralplan/internal/modeltest"
)

// canned is a response written out, for what the scripted model does not send.
type canned struct {
	status int
	header map[string]string
	body   string
}

func events(data ...string) canned {
	var body strings.Builder
	for _, d := range data {
		fmt.Fprintf(&body, "event: %s\ndata: %s\n\n", eventName(d), d)
	}
	return canned{200, map[string]string{"Content-Type": "text/event-stream"}, body.String()}
}

func eventName(data string) string {
	if strings.HasPrefix(data, `{"type":"error"`) {
		return "error"
	}
	return "message"
}

// play answers each request with the next response, repeating the last, and
// returns the bodies that it was sent.
func play(tb testing.TB, backend string, responses ...canned) (agent.Agent, func() []string) {
	tb.Helper()
	var mu sync.Mutex
	var bodies []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		response := responses[min(len(bodies), len(responses)-1)]
		bodies = append(bodies, string(body))
		for name, value := range response.header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(response.status)
		fmt.Fprint(w, response.body)
	}))
	tb.Cleanup(server.Close)
	return connect(tb, backend, server.URL), func() []string {
		mu.Lock()
		defer mu.Unlock()
		return bodies
	}
}

const (
	approval     = `"{\"critic\":{\"verdict\":\"approve\"}}"`
	messageStart = `{"type":"message_start","message":{"role":"assistant","content":[],"usage":{"input_tokens":10}}}`
	messageEnd   = `{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":5}}`
	responseText = `{"type":"response.output_item.done","item":{"type":"message","content":[{"type":"output_text","text":` + approval + `}]}}`
	responseEnd  = `{"type":"response.completed","response":{}}`
	messageText  = `{"type":"content_block_start","index":0,"content_block":{"type":"text","text":` + approval + `}}`
	chatText     = `{"choices":[{"delta":{"content":` + approval + `},"finish_reason":"stop"}]}`
)

var approvals = map[string]canned{
	"anthropic": events(messageStart, messageText, messageEnd), "openai": events(responseText, responseEnd), "compatible": events(chatText),
}

func TestServerErrors(t *testing.T) {
	now := map[string]string{"Retry-After": "0"}
	for name, c := range map[string]struct {
		response canned
		kind     agent.Kind
		words    string
		requests int
	}{
		"key repeated":         {canned{401, nil, `{"error":{"message":"bad ` + compatibleKey + `"}}`}, agent.Fatal, "bad [key]; the key is not accepted: check RALPLAN_API_KEY", 1},
		"error as text":        {canned{404, nil, `{"error":"model 'x' not found"}`}, agent.Fatal, "HTTP 404: model 'x' not found", 1},
		"bare error":           {canned{400, nil, `{"object":"error","message":"odd","code":400}`}, agent.Fatal, "HTTP 400: odd", 1},
		"gateway's page":       {canned{502, now, "<html>Bad</html>"}, agent.Passing, "HTTP 502 Bad Gateway", 1 + maxRetries},
		"rate limit":           {canned{429, map[string]string{"Retry-After-Ms": "1"}, ""}, agent.Passing, "rate limit", 1 + maxRetries},
		"no credit":            {canned{400, nil, `{"error":{"message":"Your credit balance is too low"}}`}, agent.Passing, "usage limit", 1},
		"spend limit":          {canned{429, now, `{"error":{"details":{"error_code":"enforced_spend_limit_reached"}}}`}, agent.Passing, "usage limit", 1},
		"web page":             {canned{200, map[string]string{"Content-Type": "text/html"}, "<html>"}, agent.Fatal, "text/html; check --base-url", 1},
		"redirect":             {canned{307, map[string]string{"Location": "/elsewhere"}, ""}, agent.Fatal, "HTTP 307", 1},
		"error in stream":      {events(`{"error":{"type":"invalid_request_error","message":"odd"}}`), agent.Fatal, "odd", 1},
		"nonsense":             {events(`{"error":{"code":500,"message":"Failed to parse input at pos 22: x"}}`), agent.Malformed, "neither a tool call nor JSON", 2},
		"errors in a list":     {canned{400, nil, `[{"error":{"code":400,"message":"Please pass a valid API key"}}]`}, agent.Fatal, "check RALPLAN_API_KEY", 1},
		"wrong path, as 200":   {canned{200, map[string]string{"Content-Type": "application/json"}, `{"error":"Unexpected endpoint or method."}`}, agent.Fatal, "check --base-url", 1},
		"status in stream":     {events(`{"error":{"code":400,"type":"BadRequestError","message":"odd"}}`), agent.Fatal, "HTTP 400: odd", 1},
		"policy in stream":     {events(`{"error":{"code":"bio_policy","message":"flagged"}}`), agent.Fatal, "reword the task", 1},
		"filter with a reason": {events(`{"choices":[{"finish_reason":"content_filter: PROHIBITED_CONTENT"}]}`), agent.Fatal, "refused", 1},
		"upstream's cause": {canned{400, nil, `{"error":{"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"maximum prompt length is 9\"}}"}}}`},
			agent.Fatal, "maximum prompt length is 9; start the server with a context window", 1},
		"escape codes": {canned{400, nil, `{"error":"a\u001b[2J\nb"}`}, agent.Fatal, "a\uFFFD[2J b", 1},
	} {
		t.Run(name, func(t *testing.T) {
			a, bodies := play(t, "compatible", c.response)
			newTurn(t).wantFailure(t, a, c.kind, c.words)
			if len(bodies()) != c.requests {
				t.Errorf("%d requests, want %d", len(bodies()), c.requests)
			}
		})
	}
}

func TestLongWaitPausesWithItsEnd(t *testing.T) {
	end := time.Now().Add(time.Hour)
	for _, limited := range []canned{
		{429, map[string]string{"Retry-After": "3600"}, ""},
		{429, map[string]string{"Retry-After": end.UTC().Format(http.TimeFormat)}, ""},
		{429, nil, `[{"error":{"code":429,"message":"Please retry in 3600.25s."}}]`},
		events(`{"type":"error","code":"rate_limit_exceeded","message":"Please try again in 59m59.5s."}`),
	} {
		a, bodies := play(t, "openai", limited)
		resetAt := newTurn(t).wantFailure(t, a, agent.Passing, "rate limit")
		if len(bodies()) != 1 || resetAt.Sub(end).Abs() > 10*time.Minute {
			t.Errorf("%d requests, reset at %v", len(bodies()), resetAt)
		}
	}
}

func TestErrorInMidStreamIsRetried(t *testing.T) {
	for backend, broken := range map[string]canned{
		"anthropic":  events(messageStart, `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`),
		"openai":     events(`{"type":"response.failed","response":{"error":{"code":"server_error","message":"Overloaded"}}}`),
		"compatible": events(`{"error":{"message":"Overloaded"}}`),
	} {
		a, _ := play(t, backend, broken, approvals[backend])
		u := newTurn(t)
		u.wantApproval(t, a)
		if len(u.notices) != 1 || !strings.Contains(u.notices[0], "Overloaded; retry 1 of 5") {
			t.Errorf("%s: notices %q", backend, u.notices)
		}
		if backend == "anthropic" && u.usage.Input != 20 {
			t.Errorf("usage %+v leaves out the broken stream", u.usage)
		}
	}
}

func TestReasoningIsSentBack(t *testing.T) {
	for backend, c := range map[string]struct {
		first canned
		want  []string
	}{
		"anthropic": {events(messageStart,
			`{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":""}}`,
			`{"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"hm"}}`,
			`{"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"signed"}}`,
			`{"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"a","name":"list","input":{}}}`,
			messageEnd, `{"type":"message_stop"}`,
		), []string{`"thinking":"hm"`, `"signature":"signed"`, "mail.go"}},
		"compatible": {events(
			`{"choices":[{"delta":{"reasoning_content":"h"}}]}`, `{"choices":[{"delta":{"reasoning_content":"m"}}]}`,
			`{"choices":[{"delta":{"tool_calls":[{"id":"a","function":{"name":"read","arguments":"{\"path\":\"pay.go\"}"},"extra_content":{"signed":1}}]}}]}`,
			`{"choices":[{"delta":{"tool_calls":[{"id":"b","function":{"name":"read","arguments":"{\"path\":"}}]}}]}`,
			`{"choices":[{"delta":{"tool_calls":[{"function":{"arguments":"\"mail.go\"}"}}]},"finish_reason":"stop"}]}`,
		), []string{`"reasoning_content":"hm"`, `"extra_content":{"signed":1}`, "func Charge", "func Mail"}},
	} {
		a, bodies := play(t, backend, c.first, approvals[backend])
		newTurn(t).wantApproval(t, a)
		for _, want := range c.want {
			if !strings.Contains(bodies()[1], want) {
				t.Errorf("%s: the second request lacks %s", backend, want)
			}
		}
	}
}

func TestLookUpAfterProseCanBeAskedAgain(t *testing.T) {
	a, _ := serve(t, "anthropic", modeltest.Steps(modeltest.Say("Fine."), modeltest.Use(read("pay.go"))))
	newTurn(t).wantFailure(t, a, agent.Malformed, "reply was due")
}

func TestAnotherRolesReplyIsMalformed(t *testing.T) {
	a, _ := serve(t, "anthropic", modeltest.Steps(modeltest.Reply("architect", verdict{Verdict: "approve"})))
	newTurn(t).wantFailure(t, a, agent.Malformed, `"critic"`)
}

func FuzzParseServerError(f *testing.F) {
	for _, seed := range []string{`{"error":{"error":"x"}}`, `{"error":null}`, `"text"`, `[{"error":{"code":429}}]`, "<html>", ""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		e := &endpoint{name: "x", key: compatibleKey}
		if message := e.failure(parseServerError(body)).Message; strings.ContainsAny(message, "\n\x1b") || strings.Contains(message, e.key) {
			t.Errorf("message %q", message)
		}
	})
}

// BenchmarkStream is a reply of 4,000 tokens, streamed one at a time.
func BenchmarkStream(b *testing.B) {
	for backend, parts := range map[string][3][]string{
		"anthropic":  {{messageStart, messageText}, {`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"    "}}`}, {messageEnd}},
		"openai":     {nil, {`{"type":"response.function_call_arguments.delta","item_id":"fc_1","output_index":0,"delta":"word"}`}, {responseText, responseEnd}},
		"compatible": {nil, {`{"id":"c","object":"chat.completion.chunk","choices":[{"index":0,"delta":{"content":"    "}}]}`}, {chatText}},
	} {
		b.Run(backend, func(b *testing.B) {
			a, _ := play(b, backend, events(slices.Concat(parts[0], slices.Repeat(parts[1], 4000), parts[2])...))
			u := newTurn(b)
			b.ReportAllocs()
			for b.Loop() {
				u.wantApproval(b, a)
			}
		})
	}
}
