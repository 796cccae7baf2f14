package modeltest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// tool holds the fields of a tool's declaration in every protocol.
type tool struct {
	Type        string          `json:"type"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Strict      bool            `json:"strict"`
	Parameters  json.RawMessage `json:"parameters"`
	InputSchema json.RawMessage `json:"input_schema"`
	Function    *tool           `json:"function"`
	Tools       []tool          `json:"tools"` // of a namespace

	namespace string
	nested    bool // reached through JavaScript, in code mode
	schema    *jsonschema.Schema
}

func (t tool) fullName() string {
	if t.namespace == "" || t.namespace == "functions" {
		return t.Name
	}
	return t.namespace + "__" + t.Name
}

func (r *Request) addTools(raws []json.RawMessage) error {
	for _, raw := range raws {
		var t tool
		if err := json.Unmarshal(raw, &t); err != nil {
			return err
		}
		if err := r.addTool(t); err != nil {
			return err
		}
		r.addBlock(raw)
	}
	return nil
}

func (r *Request) addTool(t tool) error {
	if t.Function != nil {
		return r.addTool(*t.Function)
	}
	if t.Type == "namespace" {
		for _, inner := range t.Tools {
			inner.namespace = t.Name
			if err := r.addTool(inner); err != nil {
				return err
			}
		}
		return nil
	}
	// Another program's schema may be in a draft that does not parse; it takes no reply.
	_ = json.Unmarshal(slices.Concat(t.Parameters, t.InputSchema), &t.schema)
	if t.Strict && r.Protocol != Messages {
		if err := checkStrict(t.schema); err != nil {
			return fmt.Errorf("invalid schema for function %q: %w", t.Name, err)
		}
	}
	offered := []tool{t}
	if t.Type == "custom" && t.Name == "exec" {
		for _, match := range regexp.MustCompile(`declare const tools: \{ (\w+)\(`).FindAllStringSubmatch(t.Description, -1) {
			offered = append(offered, tool{Name: match[1], nested: true})
		}
	}
	for _, t := range offered {
		r.tools, r.Tools = append(r.tools, t), append(r.Tools, t.fullName())
	}
	return nil
}

// resolve finds the tool that a script means by name.
func (r Request) resolve(name string) tool {
	if i := slices.Index(r.Tools, name); i >= 0 {
		return r.tools[i]
	}
	for _, t := range r.tools {
		if strings.HasSuffix(t.fullName(), "__"+name) {
			return t
		}
	}
	return tool{Name: name, nested: slices.ContainsFunc(r.tools, func(t tool) bool { return t.nested })}
}

// replyTool finds the tool that takes reply as its arguments.
func (r Request) replyTool(reply json.RawMessage) (tool, bool) {
	if i := slices.Index(r.Tools, "StructuredOutput"); i >= 0 {
		return r.tools[i], true
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(reply, &fields) // a broken reply goes out as text
	for _, t := range r.tools {
		for name := range fields {
			if t.schema != nil && t.schema.Properties[name] != nil && t.schema.Properties[name].Properties != nil {
				return t, true
			}
		}
	}
	return tool{}, false
}
