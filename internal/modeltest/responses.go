package modeltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"
)

func parseResponses(r *Request) error {
	var body struct {
		Model        string
		Stream       bool
		Instructions string
		Tools        []json.RawMessage
		Text         struct{ Format format }
		Input        json.RawMessage
		Include      []string
		Reasoning    struct{ Effort string }
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model, r.stream = body.Model, body.Stream
	if regexp.MustCompile(`gpt-4|gpt-5-chat`).MatchString(body.Model) && (len(body.Include) > 0 || body.Reasoning.Effort != "") {
		return errors.New("encrypted content and reasoning.effort are not supported with this model")
	}
	err := errors.Join(r.addTools(body.Tools), r.setFormat(body.Text.Format))
	r.addText("system", body.Instructions)
	r.addBlock(encode(object{"instructions": body.Instructions, "format": body.Text.Format.Schema}))
	var items []json.RawMessage
	if json.Unmarshal(body.Input, &items) != nil {
		items = append(items, encode(object{"role": "user", "content": body.Input}))
	}
	return errors.Join(err, r.addItems(items))
}

func (r *Request) addItems(items []json.RawMessage) error {
	calls, speaking := unanswered{}, false
	for _, raw := range items {
		var item struct {
			Type, Role, ID, Status string
			CallID                 string `json:"call_id"`
			Content, Output        content
			Tools                  []json.RawMessage
		}
		err := json.Unmarshal(raw, &item)
		isCall := strings.HasSuffix(item.Type, "_call")
		switch {
		case item.Type == "additional_tools":
			if err := r.addTools(item.Tools); err != nil {
				return err
			}
			continue
		case item.Type == "reasoning" && item.Status != "":
			return errors.New("unknown parameter: 'input[].status'")
		case isCall:
			calls[item.CallID] = true
		case strings.HasSuffix(item.Type, "_output"):
			r.Results = append(r.Results, Result{Text: item.Output.text()})
			err = errors.Join(err, calls.answer(item.CallID))
		}
		if err != nil {
			return err
		}
		r.addText(item.Role, item.Content.text())
		r.addBlock([]byte(strings.Replace(string(raw), item.ID, "", 1))) // an id is no part of the prompt
		byModel := isCall || item.Type == "reasoning" || item.Role == "assistant"
		if byModel && !speaking {
			r.Steps++
		}
		speaking = byModel
	}
	return calls.check()
}

// responseItems opens with a reasoning item, which a client should send back.
func responseItems(out response) []object {
	items := []object{{"type": "reasoning", "id": "rs_" + out.id, "status": "completed", "summary": []object{}, "encrypted_content": "reasoning-" + out.id}}
	if out.text != "" {
		part := object{"type": "output_text", "text": out.text, "annotations": []object{}}
		if out.fault == Refusal {
			part = object{"type": "refusal", "refusal": out.text}
		}
		items = append(items, object{"type": "message", "id": "msg_" + out.id, "role": "assistant", "status": "completed", "content": []object{part}})
	}
	for _, call := range out.calls {
		item := object{"type": "custom_tool_call", "id": "fc_" + call.id, "call_id": "call_" + call.id, "name": call.Name, "status": "completed"}
		switch {
		case call.nested:
			item["name"], item["input"] = "exec", fmt.Sprintf(
				`const r = await tools.%s(%s); text(r?.content?.map(part => part.text).join("\n") ?? r)`, call.Name, call.args)
		case call.Type == "custom":
			item["input"] = json.RawMessage(call.args)
		default:
			item["type"], item["arguments"] = "function_call", call.args
		}
		if call.namespace != "" {
			item["namespace"] = call.namespace
		}
		items = append(items, item)
	}
	return items
}

func wholeResponse(out response) object {
	input := out.usage.Input + out.usage.CacheRead
	whole := object{
		"id": "resp_" + out.id, "object": "response", "model": out.model, "status": "completed", "output": responseItems(out),
		"usage": object{
			"input_tokens": input, "output_tokens": out.usage.Output, "total_tokens": input + out.usage.Output,
			"input_tokens_details": object{"cached_tokens": out.usage.CacheRead}, "output_tokens_details": object{"reasoning_tokens": 0},
		},
	}
	if out.fault == OutputLimit {
		whole["status"], whole["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	return whole
}

func streamResponse(out response) []object {
	events := []object{{"type": "response.created", "response": object{"id": "resp_" + out.id, "model": out.model, "status": "in_progress"}}}
	for i, item := range responseItems(out) {
		added := maps.Clone(item)
		if item["type"] == "message" {
			added["content"] = []object{}
		}
		events = append(events, object{"type": "response.output_item.added", "output_index": i, "item": added})
		if item["type"] == "message" && out.fault != Refusal {
			for _, half := range halves(out.text) {
				events = append(events, object{"type": "response.output_text.delta", "output_index": i, "content_index": 0, "item_id": item["id"], "delta": half})
			}
		}
		events = append(events, object{"type": "response.output_item.done", "output_index": i, "item": item})
	}
	whole := wholeResponse(out)
	return append(events, object{"type": fmt.Sprint("response.", whole["status"]), "response": whole})
}
