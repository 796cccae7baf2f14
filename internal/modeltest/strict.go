package modeltest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// format is OpenAI's demand for a structured text answer.
type format struct {
	Strict     bool               `json:"strict"`
	Schema     *jsonschema.Schema `json:"schema"`
	JSONSchema *format            `json:"json_schema"` // Chat Completions nests it
}

func (r *Request) setFormat(f format) error {
	if f.JSONSchema != nil {
		f = *f.JSONSchema
	}
	if !f.Strict {
		return nil
	}
	r.format = f.Schema
	if err := checkStrict(f.Schema); err != nil {
		return fmt.Errorf("invalid schema for response_format: %w", err)
	}
	return nil
}

// checkStrict refuses the schemas that OpenAI's strict mode refuses.
func checkStrict(root *jsonschema.Schema) error {
	if root == nil || root.Type != "object" || root.AnyOf != nil {
		return errors.New(`the root must be of type "object"`)
	}
	return checkStrictNode(root, 0)
}

func checkStrictNode(s *jsonschema.Schema, depth int) error {
	types := append([]string{s.Type}, s.Types...)
	switch {
	case depth > 10:
		return errors.New("a schema may have up to 10 levels of nesting")
	case s.Type == "" && s.Types == nil && s.AnyOf == nil && s.Ref == "":
		return errors.New("every schema must have a 'type' key")
	case s.AllOf != nil || s.OneOf != nil || s.Not != nil || s.If != nil || s.UniqueItems:
		return errors.New("'allOf', 'oneOf', 'not', 'if' and 'uniqueItems' are not permitted")
	case slices.Contains(types, "array") && s.Items == nil:
		return errors.New("array schema missing items")
	case slices.Contains(types, "object") && string(encode(s.AdditionalProperties)) != "false":
		return errors.New("'additionalProperties' is required to be supplied and to be false")
	}
	for name := range s.Properties {
		if !slices.Contains(s.Required, name) {
			return fmt.Errorf("'required' must include every key in properties; missing %q", name)
		}
	}
	for _, inner := range slices.Concat(s.AnyOf, slices.Collect(maps.Values(s.Properties)), slices.Collect(maps.Values(s.Defs)), []*jsonschema.Schema{s.Items}) {
		if inner == nil {
			continue
		}
		if err := checkStrictNode(inner, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// withNulls adds the null properties that a model under a strict schema writes.
func withNulls(data json.RawMessage, schema *jsonschema.Schema) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if schema == nil || decoder.Decode(&value) != nil {
		return data
	}
	addNulls(value, schema)
	return encode(value)
}

func addNulls(value any, schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	switch value := value.(type) {
	case object:
		for name, property := range schema.Properties {
			inner := value[name]
			addNulls(inner, property)
			value[name] = inner
		}
	case []any:
		for _, inner := range value {
			addNulls(inner, schema.Items)
		}
	}
}
