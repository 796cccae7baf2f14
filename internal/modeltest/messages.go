package modeltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

func parseMessages(r *Request) error {
	var body struct {
		Model      string
		Stream     bool
		MaxTokens  int `json:"max_tokens"`
		System     content
		Tools      []json.RawMessage
		Thinking   struct{ Type string }
		ToolChoice struct{ Type string } `json:"tool_choice"`
		// A mark on the request as a whole stands for one on its last block.
		CacheControl json.RawMessage `json:"cache_control"`
		Messages     []struct {
			Role    string
			Content content
		}
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model, r.stream = body.Model, body.Stream
	switch {
	case body.MaxTokens == 0 || len(body.Messages) == 0:
		return errors.New("max_tokens and messages are required")
	case slices.Contains([]string{"enabled", "adaptive"}, body.Thinking.Type) && slices.Contains([]string{"any", "tool"}, body.ToolChoice.Type):
		return errors.New("thinking may not be enabled when tool_choice forces tool use")
	case body.Thinking.Type == "adaptive" && regexp.MustCompile(`claude-(3|[a-z]+-4([.-][015]\b|-\d{8}))`).MatchString(body.Model):
		return errors.New("adaptive thinking is not supported on this model")
	case body.MaxTokens > 32_000 && strings.Contains(body.Model, "claude-opus-4-1"):
		return fmt.Errorf("max_tokens: %d > 32000, which is the maximum allowed number of output tokens", body.MaxTokens)
	}
	calls := unanswered{}
	err := errors.Join(r.addTools(body.Tools), r.addMessage("system", body.System, calls))
	for _, message := range body.Messages {
		err = errors.Join(err, r.addMessage(message.Role, message.Content, calls))
	}
	if body.CacheControl != nil && len(r.Blocks) > 0 {
		r.Blocks[len(r.Blocks)-1].Mark = newBlock(encode(object{"cache_control": body.CacheControl})).Mark
	}
	return errors.Join(err, calls.check(), checkMarks(r.Blocks))
}

func (r *Request) addMessage(role string, parts content, calls unanswered) error {
	if role == "assistant" {
		r.Steps++
	}
	r.addText(role, parts.text())
	for _, p := range parts {
		r.addBlock(p.raw)
		switch p.Type {
		case "text":
			if strings.TrimSpace(p.Text) == "" {
				return errors.New("messages: text content blocks must contain non-whitespace text")
			}
		case "tool_use":
			calls[p.ID] = true
		case "tool_result":
			r.Results = append(r.Results, Result{p.Content.text(), p.IsError})
			if err := calls.answer(p.ToolUseID); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkMarks(blocks []Block) error {
	marks, shortest := 0, time.Hour
	for _, block := range blocks {
		if block.Mark > shortest {
			return errors.New("a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block")
		}
		if block.Mark > 0 {
			marks, shortest = marks+1, block.Mark
		}
	}
	if marks > maxMarks {
		return fmt.Errorf("A maximum of %d blocks with cache_control may be provided. Found %d.", maxMarks, marks) //nolint:staticcheck // the API's words
	}
	return nil
}

func messageBlocks(out response) []object {
	blocks := []object{}
	if out.text != "" {
		blocks = append(blocks, object{"type": "text", "text": out.text})
	}
	for _, call := range out.calls {
		blocks = append(blocks, object{"type": "tool_use", "id": "toolu_" + call.id, "name": call.Name, "input": json.RawMessage(call.args)})
	}
	return blocks
}

func wholeMessage(out response) object {
	stop := "end_turn"
	switch {
	case out.fault == Refusal:
		stop = "refusal"
	case out.fault == OutputLimit:
		stop = "max_tokens"
	case len(out.calls) > 0:
		stop = "tool_use"
	}
	return object{
		"id": "msg_" + out.id, "type": "message", "role": "assistant", "model": out.model,
		"content": messageBlocks(out), "stop_reason": stop, "stop_sequence": nil, "usage": messageUsage(out.usage),
	}
}

func messageUsage(u Usage) object {
	return object{"input_tokens": u.Input, "output_tokens": u.Output, "cache_read_input_tokens": u.CacheRead, "cache_creation_input_tokens": u.CacheWrite}
}

func streamMessage(out response) []object {
	start, early := wholeMessage(out), out.usage
	stop := start["stop_reason"]
	early.Output = 1
	start["content"], start["stop_reason"], start["usage"] = []object{}, nil, messageUsage(early)
	events := []object{{"type": "message_start", "message": start}}
	for i, block := range messageBlocks(out) {
		kind, field, whole := "text_delta", "text", out.text
		if args, ok := block["input"].(json.RawMessage); ok {
			kind, field, whole = "input_json_delta", "partial_json", string(args)
			block["input"] = object{}
		} else {
			block["text"] = ""
		}
		events = append(events, object{"type": "content_block_start", "index": i, "content_block": block})
		for _, half := range halves(whole) {
			events = append(events, object{"type": "content_block_delta", "index": i, "delta": object{"type": kind, field: half}})
		}
		events = append(events, object{"type": "content_block_stop", "index": i})
	}
	return append(events,
		object{"type": "message_delta", "delta": object{"stop_reason": stop, "stop_sequence": nil}, "usage": messageUsage(out.usage)},
		object{"type": "message_stop"})
}
