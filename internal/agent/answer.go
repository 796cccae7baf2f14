package agent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// Unwrap takes this turn's reply out of a model's final answer, without nulls.
// A code fence or a sentence around the object is forgiven. The error is a
// Malformed failure, or a Passing one if the answer is a usage-limit notice.
func (b Brief) Unwrap(answer string) (json.RawMessage, error) {
	var replies map[string]json.RawMessage
	_, object, _ := strings.Cut(answer, "{")
	if err := json.NewDecoder(strings.NewReader("{" + object)).Decode(&replies); err != nil {
		if IsLimitNotice(answer) {
			return nil, UsageLimit(answer)
		}
		return nil, &Failure{Kind: Malformed, Message: fmt.Sprintf(
			"the answer is not a whole JSON object of the form {%q: {...}}; it reads %q", b.Reply, Excerpt(answer))}
	}
	reply := replies[b.Reply]
	// No grammar holds most models' tool calls, and they may quote a large object.
	var quoted string
	if json.Unmarshal(reply, &quoted) == nil && json.Valid([]byte(quoted)) {
		reply = json.RawMessage(quoted)
	}
	reply = DropNulls(reply)
	if !bytes.HasPrefix(reply, []byte("{")) {
		return nil, &Failure{Kind: Malformed, Message: fmt.Sprintf("the JSON answer has no %q object, which this turn must fill", b.Reply)}
	}
	return reply, nil
}

// DropNulls removes the null properties that a strict schema forces a model to
// write. What is not JSON comes back as it is.
func DropNulls(data json.RawMessage) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil {
		return data
	}
	dropNulls(value)
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // what was just decoded always encodes
	return bytes.TrimSpace(out.Bytes())
}

func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, inner := range value {
			if inner == nil {
				delete(value, name)
			}
			dropNulls(inner)
		}
	case []any:
		for _, inner := range value {
			dropNulls(inner)
		}
	}
}
