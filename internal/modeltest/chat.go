package modeltest

import (
	"encoding/json"
	"errors"
)

func parseChat(r *Request) error {
	var body struct {
		Model          string
		Stream         bool
		Tools          []json.RawMessage
		ResponseFormat format `json:"response_format"`
		Messages       []json.RawMessage
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model, r.stream = body.Model, body.Stream
	err := errors.Join(r.addTools(body.Tools), r.setFormat(body.ResponseFormat))
	calls := unanswered{}
	for _, raw := range body.Messages {
		var message struct {
			Role       string
			Content    content
			ToolCalls  []struct{ ID string } `json:"tool_calls"`
			ToolCallID string                `json:"tool_call_id"`
		}
		err = errors.Join(err, json.Unmarshal(raw, &message))
		r.addBlock(raw)
		r.addText(message.Role, message.Content.text())
		for _, call := range message.ToolCalls {
			calls[call.ID] = true
		}
		switch message.Role {
		case "assistant":
			r.Steps++
		case "tool":
			r.Results = append(r.Results, Result{Text: message.Content.text()})
			err = errors.Join(err, calls.answer(message.ToolCallID))
		}
	}
	return errors.Join(err, calls.check())
}

// chatEnding is the field that holds the text, and the finish reason.
func chatEnding(out response) (field, finish string) {
	switch {
	case out.fault == Refusal:
		return "refusal", "stop"
	case out.fault == OutputLimit:
		return "content", "length"
	case len(out.calls) > 0:
		return "content", "tool_calls"
	}
	return "content", "stop"
}

func chatCall(index int, call toolCall, args string) object {
	return object{"index": index, "id": "call_" + call.id, "type": "function", "function": object{"name": call.Name, "arguments": args}}
}

func chatUsage(u Usage) object {
	prompt := u.Input + u.CacheRead
	return object{"prompt_tokens": prompt, "completion_tokens": u.Output, "total_tokens": prompt + u.Output, "prompt_tokens_details": object{"cached_tokens": u.CacheRead}}
}

func wholeChat(out response) object {
	field, finish := chatEnding(out)
	var calls []object
	for i, call := range out.calls {
		calls = append(calls, chatCall(i, call, call.args))
	}
	return object{
		"id": "chatcmpl-" + out.id, "object": "chat.completion", "model": out.model, "usage": chatUsage(out.usage),
		"choices": []object{{"index": 0, "finish_reason": finish, "message": object{"role": "assistant", field: out.text, "tool_calls": calls}}},
	}
}

func streamChat(out response) []object {
	var chunks []object
	add := func(choices ...object) {
		chunks = append(chunks, object{"id": "chatcmpl-" + out.id, "object": "chat.completion.chunk", "model": out.model, "choices": append([]object{}, choices...)})
	}
	addDelta := func(delta object) { add(object{"index": 0, "delta": delta}) }
	field, finish := chatEnding(out)
	addDelta(object{"role": "assistant"})
	if out.text != "" {
		for _, half := range halves(out.text) {
			addDelta(object{field: half})
		}
	}
	for i, call := range out.calls {
		args := halves(call.args)
		addDelta(object{"tool_calls": []object{chatCall(i, call, args[0])}})
		addDelta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": args[1]}}}})
	}
	add(object{"index": 0, "delta": object{}, "finish_reason": finish})
	add()
	chunks[len(chunks)-1]["usage"] = chatUsage(out.usage)
	return chunks
}
