package modeltest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestRefusesWhatTheAPIsRefuse(t *testing.T) {
	const short, long = `{"type":"text","text":"a","cache_control":{"type":"ephemeral"}}`, `{"type":"text","text":"a","cache_control":{"type":"ephemeral","ttl":"1h"}}`
	message := func(blocks ...string) string {
		return `{"max_tokens":9,"messages":[{"role":"user","content":[` + strings.Join(blocks, ",") + `]}]}`
	}
	strict := func(schema string) string {
		return `{"input":"a","text":{"format":{"strict":true,"schema":{"type":"object",` + schema + `}}}}`
	}
	for _, test := range []struct {
		protocol   Protocol
		body, want string
	}{
		{Messages, message(long, short, short, short), ""},
		{Messages, message(short, short, short, short, short), "maximum of 4"},
		{Messages, message(short, long), "must not come after"},
		{Messages, message(`{"type":"text","text":" "}`), "non-whitespace"},
		{Messages, message(`{"type":"tool_result","tool_use_id":"x"}`), "no tool call"},
		{Responses, strict(`"additionalProperties":false,"properties":{"a":{"type":"string"}},"required":["a"]`), ""},
		{Responses, strict(`"additionalProperties":false,"properties":{"a":{"type":"string"}}`), "'required'"},
		{Responses, strict(`"additionalProperties":false,"properties":{"a":{"type":"object"}},"required":["a"]`), "'additionalProperties'"},
		{Messages, `{"model":"claude-haiku-4.5","thinking":{"type":"adaptive"},` + message(short)[1:], "adaptive"},
		{Responses, `{"model":"gpt-4.1","input":"a","include":["reasoning.encrypted_content"]}`, "encrypted content"},
		{Responses, `{"input":[{"type":"reasoning","status":"completed"}]}`, "status"},
		{Responses, strict(`"additionalProperties":false,"required":["a"],"properties":{"a":` +
			strings.Repeat(`{"type":"array","items":`, 10) + `{"type":"string"}` + strings.Repeat("}", 11)), "nesting"},
		{Responses, `{"input":[{"type":"function_call","call_id":"x"}]}`, "no result"},
		{Chat, `{"tools":[{"type":"function","function":{"name":"f","strict":true,"parameters":{"type":"object"}}}]}`, "'additionalProperties'"},
	} {
		server := Start(Steps(Say("ok")))
		response, err := http.Post(server.URL+"/v1/"+string(test.protocol), "application/json", strings.NewReader(test.body))
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		server.Close()
		refused := strings.Join(server.Refused(), "")
		if (response.StatusCode == http.StatusOK) != (test.want == "") || !strings.Contains(refused, test.want) {
			t.Errorf("%s: status %d, refused for %q, want %q", test.body, response.StatusCode, refused, test.want)
		}
	}
}

func TestCacheHoldsOnlyWhatIsMarkedForAsLongAsTheMarkBuys(t *testing.T) {
	// prompt has n blocks of 2,000 tokens, with a mark on the last.
	prompt := func(n int, mark time.Duration) Request {
		r := Request{Protocol: Messages}
		for i := range n {
			r.Blocks = append(r.Blocks, Block{JSON: fmt.Sprintf("%8000d", i)})
		}
		r.Blocks[n-1].Mark = mark
		return r
	}
	const short = 5 * time.Minute
	for name, test := range map[string]struct {
		first, second Request
		later         time.Duration
		want          Usage
	}{
		"a grown prefix":       {prompt(1, short), prompt(20, short), short, Usage{CacheRead: 2000, CacheWrite: 38000}},
		"beyond the lookback":  {prompt(1, short), prompt(21, short), 0, Usage{CacheWrite: 42000}},
		"too late":             {prompt(1, short), prompt(1, short), short + 1, Usage{CacheWrite: 2000}},
		"a longer mark":        {prompt(1, time.Hour), prompt(1, time.Hour), short + 1, Usage{CacheRead: 2000}},
		"no mark":              {prompt(1, short), prompt(1, 0), 0, Usage{Input: 2000}},
		"no entry at that end": {prompt(2, short), prompt(1, short), 0, Usage{CacheWrite: 2000}},
	} {
		var cache Cache
		cache.Charge(test.first, time.Time{})
		if got := cache.Charge(test.second, time.Time{}.Add(test.later)); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}
