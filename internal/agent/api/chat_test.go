package api

import (
	"strings"
	"testing"
)

// deltas is a stream of Chat Completions that ends well.
func deltas(pieces ...string) canned {
	for i, piece := range pieces {
		pieces[i] = `{"choices":[{"delta":` + piece + `}]}`
	}
	return events(append(pieces, `{"choices":[{"finish_reason":"stop"}]}`)...)
}

func TestEachServerGetsItsOwnFormBack(t *testing.T) {
	const list = `{"tool_calls":[{"id":"a","function":{"name":"list","arguments":"{}"}}]}`
	for server, c := range map[string]struct {
		first canned
		want  string
	}{
		"no reasoning":    {deltas(`{"reasoning_content":null}`, list), `{"role":"assistant","content":"","tool_calls"`},
		"empty reasoning": {deltas(`{"reasoning_content":""}`, list), `"reasoning_content":""`},
		"signed pieces": {deltas(
			`{"reasoning_details":[{"type":"reasoning.text","text":"h","format":"f","index":0}]}`,
			`{"reasoning_details":[{"type":"reasoning.text","text":"m","format":"f","index":0}]}`,
			`{"reasoning_details":[{"type":"reasoning.text","signature":"s","index":0},{"type":"reasoning.encrypted","id":"a","data":"d","index":0}]}`, list),
			`"reasoning_details":[{"type":"reasoning.text","index":0,"format":"f","text":"hm","signature":"s"},{"type":"reasoning.encrypted","index":0,"id":"a","data":"d"}]`},
		"calls with no id or index": {deltas(
			`{"tool_calls":[{"function":{"name":"read","arguments":"{\"path\":\"pay.go\"}"}},{"function":{"name":"read","arguments":"{\"path\":\"mail.go\"}"}}]}`),
			"func Mail"},
	} {
		a, bodies := play(t, "compatible", c.first, approvals["compatible"])
		newTurn(t).wantApproval(t, a)
		if !strings.Contains(bodies()[1], c.want) {
			t.Errorf("%s: the second request lacks %s", server, c.want)
		}
	}
}

func TestDraftInTheReasoningIsNoReply(t *testing.T) {
	for _, opening := range []string{"<think>", ""} {
		a, _ := play(t, "compatible", deltas(`{"content":"`+opening+`Say {\"critic\":{\"verdict\":\"reject\"}}? No.</think>"}`, `{"content":`+approval+`}`))
		newTurn(t).wantApproval(t, a)
	}
	if quoted := `{"critic":{"note":"strip </think> first"}}`; afterThinking(quoted) != quoted {
		t.Errorf("a reply that quotes the tag became %s", afterThinking(quoted))
	}
}

func TestSmallDefaultOutputLimitIsRaised(t *testing.T) {
	cut := events(`{"choices":[{"finish_reason":"length"}],"usage":{"prompt_tokens":9000,"completion_tokens":2048}}`)
	a, bodies := play(t, "compatible", cut, approvals["compatible"])
	u := newTurn(t)
	u.addEvidence(5)
	u.wantApproval(t, a)
	u.wantApproval(t, a)
	for i, body := range bodies() {
		if strings.Contains(body, `"max_tokens":8000`) != (i > 0) || !strings.Contains(body, "evidence 5:") {
			t.Errorf("request %d: %.100s", i+1, body)
		}
	}
}

func TestReasoningCountedOnlyInTheTotal(t *testing.T) {
	a, _ := play(t, "compatible", events(chatText, `{"usage":{"prompt_tokens":100,"completion_tokens":10,"total_tokens":150}}`))
	u := newTurn(t)
	if u.wantApproval(t, a); u.usage.Output != 50 {
		t.Errorf("usage %+v", u.usage)
	}
}

func TestServerWithoutToolsGetsAFormat(t *testing.T) {
	a, bodies := play(t, "compatible", canned{400, nil, `{"error":{"message":"gemma does not support tools"}}`}, approvals["compatible"])
	u := newTurn(t)
	u.wantApproval(t, a)
	u.wantApproval(t, a)
	for _, body := range bodies()[1:] {
		if strings.Contains(body, `"tools"`) || !strings.Contains(body, `"json_schema"`) {
			t.Errorf("request %s", body)
		}
	}
}

func TestServerWithoutFormatsIsAskedInWords(t *testing.T) {
	a, bodies := play(t, "compatible", events(`{"choices":[{"delta":{"content":"Fine."},"finish_reason":"stop"}]}`),
		canned{400, nil, `{"error":{"message":"This response_format type is unavailable now"}}`}, approvals["compatible"])
	newTurn(t).wantApproval(t, a)
	if last := bodies()[2]; strings.Contains(last, "response_format") || !strings.Contains(last, "verdict") {
		t.Errorf("request %s", last)
	}
}
