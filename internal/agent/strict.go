package agent

import (
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// Strict returns a copy of schema that OpenAI's strict mode accepts: objects are
// closed, every property is required, and what was optional may be null instead.
func Strict(schema *jsonschema.Schema) *jsonschema.Schema {
	strict := schema.CloneSchemas()
	tighten(strict)
	return strict
}

func tighten(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	s.Schema, s.Default = "", nil
	tighten(s.Items)
	for _, inner := range slices.Concat(s.AnyOf, slices.Collect(maps.Values(s.Defs))) {
		tighten(inner)
	}
	if s.Type != "object" && !slices.Contains(s.Types, "object") {
		return
	}
	for name, property := range s.Properties {
		tighten(property)
		if !slices.Contains(s.Required, name) {
			s.Properties[name] = nullable(property)
		}
	}
	if s.Properties == nil {
		s.Properties = map[string]*jsonschema.Schema{}
	}
	s.Required = slices.Sorted(maps.Keys(s.Properties))
	s.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}} // written as false
}

func nullable(s *jsonschema.Schema) *jsonschema.Schema {
	switch {
	case s.Type != "":
		s.Type, s.Types = "", []string{s.Type, "null"}
	case s.Types == nil:
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{s, {Type: "null"}}}
	case !slices.Contains(s.Types, "null"):
		s.Types = append(slices.Clip(s.Types), "null")
	}
	if s.Enum != nil && !slices.Contains(s.Enum, nil) {
		s.Enum = append(slices.Clip(s.Enum), nil)
	}
	return s
}
