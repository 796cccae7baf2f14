package role

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"ralplan/internal/consensus"
	"ralplan/internal/plan"
)

// replySchema describes consensus.Reply, with a property for every kind of turn.
var replySchema = sync.OnceValue(func() *jsonschema.Schema {
	enums := map[reflect.Type]*jsonschema.Schema{}
	addEnum(enums, consensus.Areas...)
	addEnum(enums, consensus.Hazards...)
	addEnum(enums, consensus.Levels...)
	addEnum(enums, consensus.Critical, consensus.Major, consensus.Minor)
	addEnum(enums, consensus.Fixed, consensus.Disputed)
	addEnum(enums, consensus.Approve, consensus.Iterate, consensus.Reject)
	addEnum(enums, consensus.Proceed, consensus.RequestChanges, consensus.SkipReview)
	addEnum(enums, plan.EditFile, plan.CreateFile, plan.DeleteFile)
	schema, err := jsonschema.For[consensus.Reply](&jsonschema.ForOptions{TypeSchemas: enums})
	if err != nil {
		panic(err)
	}
	forbidNull(schema)
	return schema
})

func addEnum[T ~string](enums map[reflect.Type]*jsonschema.Schema, values ...T) {
	schema := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		schema.Enum = append(schema.Enum, string(value))
	}
	enums[reflect.TypeFor[T]()] = schema
}

// forbidNull drops the null that Go's pointers and slices bring: a model leaves
// a field out instead, and every request is the shorter for it.
func forbidNull(schema *jsonschema.Schema) {
	if len(schema.Types) > 0 {
		schema.Type, schema.Types = schema.Types[len(schema.Types)-1], nil
	}
	if schema.Items != nil {
		forbidNull(schema.Items)
	}
	for _, property := range schema.Properties {
		forbidNull(property)
	}
}

var phasesOf = map[consensus.Job][]consensus.Phase{
	consensus.Planning:     {consensus.Analysing, consensus.Drafting, consensus.ArchitectReview, consensus.CriticReview},
	consensus.Reviewing:    {consensus.ArchitectReview, consensus.CriticReview},
	consensus.AskAnalyst:   {consensus.Analysing},
	consensus.AskArchitect: {consensus.Advising},
}

// jobSchema is the one schema that all the models of a job share, since a schema
// for each role would spoil the cached prefix.
func jobSchema(job consensus.Job) *jsonschema.Schema {
	schema := *replySchema()
	schema.Properties, schema.PropertyOrder = map[string]*jsonschema.Schema{}, nil
	for _, phase := range phasesOf[job] {
		schema.Properties[phase.Field()] = Schema(phase)
		schema.PropertyOrder = append(schema.PropertyOrder, phase.Field())
	}
	return &schema
}

// Schema describes the reply to one kind of turn.
func Schema(phase consensus.Phase) *jsonschema.Schema { return replySchema().Properties[phase.Field()] }

// Decode checks a reply against its schema and gives it its type.
func Decode(phase consensus.Phase, raw json.RawMessage) (consensus.Reply, error) {
	var reply consensus.Reply
	var instance any
	if err := json.Unmarshal(raw, &instance); err != nil {
		return reply, fmt.Errorf("it is not JSON: %w", err)
	}
	schema, err := Schema(phase).Resolve(nil)
	if err != nil {
		return reply, err
	}
	if err := schema.Validate(instance); err != nil {
		return reply, fmt.Errorf("it does not fit the schema: %s", innermost(err.Error()))
	}
	err = json.Unmarshal(fmt.Appendf(nil, `{%q:%s}`, phase.Field(), raw), &reply)
	return reply, err
}

// innermost keeps the last step of a validation error, which holds the whole path.
func innermost(message string) string {
	steps := strings.Split(message, "validating ")
	return strings.NewReplacer("/properties/", ".", "/items", "[]", "root: ", "").Replace(steps[len(steps)-1])
}
