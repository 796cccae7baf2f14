package modeltest

import (
	"bytes"
	"encoding/json"
	"strings"
)

// object is JSON on its way out. The wire forms are spelled out, not taken from
// the SDKs, so that a test does not check an SDK against itself.
type object = map[string]any

func encode(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic("modeltest: " + err.Error())
	}
	return bytes.TrimSpace(out.Bytes())
}

// content is a string or a list of parts, as all three protocols allow.
type content []part

// part holds the fields of every kind of content block.
type part struct {
	Type      string  `json:"type"`
	Text      string  `json:"text"`
	ID        string  `json:"id"`
	ToolUseID string  `json:"tool_use_id"`
	IsError   bool    `json:"is_error"`
	Content   content `json:"content"`
	raw       json.RawMessage
}

func (c *content) UnmarshalJSON(data []byte) error {
	var text *string
	if json.Unmarshal(data, &text) == nil {
		if text != nil {
			*c = content{{Type: "text", Text: *text, raw: encode(object{"type": "text", "text": text})}}
		}
		return nil
	}
	var raws []json.RawMessage
	if err := json.Unmarshal(data, &raws); err != nil {
		return err
	}
	*c = make(content, len(raws))
	for i, raw := range raws {
		(*c)[i].raw = raw
		if err := json.Unmarshal(raw, &(*c)[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c content) text() string {
	var texts []string
	for _, p := range c {
		if p.Text != "" {
			texts = append(texts, p.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// halves splits s between two characters, so that clients must join deltas.
func halves(s string) []string {
	runes := []rune(s)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}
