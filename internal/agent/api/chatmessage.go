package api

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
)

// chatMessage gathers a streamed message. The SDK's accumulator would drop the
// reasoning, which is no part of OpenAI's protocol but which servers want back.
type chatMessage struct {
	content []byte
	// Ollama's and vLLM's name for it; llama-server's and DeepSeek's. DeepSeek
	// wants even an empty one back, so only nil means that none came.
	reasoning, reasoningContent []byte
	details                     []*reasoningDetail
	calls                       []*chatCall
	refused                     bool
}

// reasoningDetail is OpenRouter's form of a block of signed reasoning.
type reasoningDetail struct {
	Type      string `json:"type"`
	Index     int    `json:"index"`
	ID        string `json:"id,omitempty"`
	Format    string `json:"format,omitempty"`
	Text      string `json:"text,omitempty"`
	Summary   string `json:"summary,omitempty"`
	Data      string `json:"data,omitempty"`
	Signature string `json:"signature,omitempty"`
}

type chatCall struct {
	index    int64
	id, name string
	args     []byte
	extra    json.RawMessage // Gemini's signature of its reasoning
}

func (m *chatMessage) add(delta openai.ChatCompletionChunkChoiceDelta) {
	m.content = append(m.content, delta.Content...)
	m.reasoning = appendText(m.reasoning, delta.JSON.ExtraFields["reasoning"].Raw())
	m.reasoningContent = appendText(m.reasoningContent, delta.JSON.ExtraFields["reasoning_content"].Raw())
	var details []reasoningDetail
	_ = json.Unmarshal([]byte(delta.JSON.ExtraFields["reasoning_details"].Raw()), &details)
	for _, piece := range details {
		m.addDetail(piece)
	}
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

// appendText adds a JSON string, and nothing for null or a missing field.
func appendText(text []byte, raw string) []byte {
	var piece *string
	if json.Unmarshal([]byte(raw), &piece) != nil || piece == nil {
		return text
	}
	if text == nil {
		text = []byte{}
	}
	return append(text, *piece...)
}

// addDetail joins the pieces of a block, as its signature is of the whole text.
func (m *chatMessage) addDetail(piece reasoningDetail) {
	if n := len(m.details); n > 0 && piece.Data == "" {
		if last := m.details[n-1]; last.Type == piece.Type && last.Index == piece.Index && last.Signature == "" {
			last.Text, last.Summary, last.Signature = last.Text+piece.Text, last.Summary+piece.Summary, piece.Signature
			return
		}
	}
	m.details = append(m.details, &piece)
}

// callFor finds the call that a piece continues. Some servers give every call
// the index 0, so a new id begins a new call, as does a whole one after another.
func (m *chatMessage) callFor(piece openai.ChatCompletionChunkChoiceDeltaToolCall) *chatCall {
	whole := piece.ID == "" && piece.Function.Name != "" && json.Valid([]byte(piece.Function.Arguments))
	for _, c := range slices.Backward(m.calls) {
		if c.index == piece.Index && (piece.ID == "" || piece.ID == c.id) && (!whole || !json.Valid(c.args)) {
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
	s := step{text: afterThinking(string(m.content))}
	var calls []toolCall
	for _, c := range m.calls {
		s.calls = append(s.calls, call{id: c.id, name: c.name, args: string(c.args)})
		args := "{}" // servers refuse a history with arguments that they cannot parse
		if json.Valid(c.args) {
			args = string(c.args)
		}
		calls = append(calls, toolCall{c.id, "function", function{c.name, args}, c.extra})
	}
	var reasoningContent *string
	if m.reasoningContent != nil {
		reasoningContent = new(string(m.reasoningContent))
	}
	echo, err := json.Marshal(struct {
		Role             string             `json:"role"`
		Content          string             `json:"content"`
		Reasoning        string             `json:"reasoning,omitempty"`
		ReasoningContent *string            `json:"reasoning_content,omitempty"`
		Details          []*reasoningDetail `json:"reasoning_details,omitempty"`
		Calls            []toolCall         `json:"tool_calls,omitempty"`
	}{"assistant", string(m.content), string(m.reasoning), reasoningContent, m.details, calls})
	s.echo = []json.RawMessage{echo}
	return s, err
}

// afterThinking drops the reasoning that some servers leave in the text, where a
// draft of the reply could pass for the reply. Some templates open the tag themselves.
func afterThinking(content string) string {
	thinking, answer, closed := strings.Cut(content, "</think>")
	if !closed || strings.HasPrefix(strings.TrimLeft(thinking, "`json \r\n"), "{") {
		return content
	}
	return answer
}
