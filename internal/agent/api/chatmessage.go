package api

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/openai/openai-go/v3"
)

// chatMessage gathers a streamed message. The SDK's accumulator would drop the
// reasoning, which is no part of OpenAI's protocol but which servers want back.
type chatMessage struct {
	content                     []byte
	reasoning, reasoningContent []byte // Ollama's and vLLM's name for it; llama-server's and DeepSeek's
	calls                       []*chatCall
	refused                     bool
}

type chatCall struct {
	index    int64
	id, name string
	args     []byte
	extra    json.RawMessage // Gemini's signature of its reasoning
}

func (m *chatMessage) add(delta openai.ChatCompletionChunkChoiceDelta) {
	extra := func(name string) (text string) {
		_ = json.Unmarshal([]byte(delta.JSON.ExtraFields[name].Raw()), &text)
		return text
	}
	m.content = append(m.content, delta.Content...)
	m.reasoning = append(m.reasoning, extra("reasoning")...)
	m.reasoningContent = append(m.reasoningContent, extra("reasoning_content")...)
	m.refused = m.refused || delta.Refusal != ""
	for _, piece := range delta.ToolCalls {
		c := m.callFor(piece)
		c.name = cmp.Or(c.name, piece.Function.Name)
		c.args = append(c.args, piece.Function.Arguments...)
		if raw := piece.JSON.ExtraFields["extra_content"].Raw(); raw != "" {
			c.extra = json.RawMessage(raw)
		}
	}
}

// callFor finds the call that a piece continues. Some servers give every call
// the index 0, so a new id begins a new call.
func (m *chatMessage) callFor(piece openai.ChatCompletionChunkChoiceDeltaToolCall) *chatCall {
	for _, c := range slices.Backward(m.calls) {
		if c.index == piece.Index && (piece.ID == "" || piece.ID == c.id) {
			return c
		}
	}
	c := &chatCall{index: piece.Index, id: cmp.Or(piece.ID, fmt.Sprintf("call%05d", len(m.calls)))}
	m.calls = append(m.calls, c)
	return c
}

func (m *chatMessage) step() (step, error) {
	type function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	}
	type toolCall struct {
		ID       string          `json:"id"`
		Type     string          `json:"type"`
		Function function        `json:"function"`
		Extra    json.RawMessage `json:"extra_content,omitempty"`
	}
	s := step{text: string(m.content)}
	var calls []toolCall
	for _, c := range m.calls {
		s.calls = append(s.calls, call{id: c.id, name: c.name, args: string(c.args)})
		args := "{}" // servers refuse a history with arguments that they cannot parse
		if json.Valid(c.args) {
			args = string(c.args)
		}
		calls = append(calls, toolCall{c.id, "function", function{c.name, args}, c.extra})
	}
	echo, err := json.Marshal(struct {
		Role             string     `json:"role"`
		Content          string     `json:"content"`
		Reasoning        string     `json:"reasoning,omitempty"`
		ReasoningContent string     `json:"reasoning_content,omitempty"`
		Calls            []toolCall `json:"tool_calls,omitempty"`
	}{"assistant", s.text, string(m.reasoning), string(m.reasoningContent), calls})
	s.echo = []json.RawMessage{echo}
	return s, err
}
