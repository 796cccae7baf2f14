package agent

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

func TestUnwrap(t *testing.T) {
	for answer, want := range map[string]string{
		`{"critic": {"a": "<b>"}}`:   `{"a":"<b>"}`,
		`{"critic": "\n{\"a\": 1}"}`: `{"a":1}`,
		`{"planner":null,"critic":{"a":null,"b":[{"c":null,"n":12345678901234567890}]}}`: `{"b":[{"n":12345678901234567890}]}`,
		"Here it is:\n```json\n{\"critic\": {\"a\": \"승인\"}}\n```":                       `{"a":"승인"}`,
		`{"critic": {"a": "You've hit your limit"}}`:                                     `{"a":"You've hit your limit"}`,
	} {
		if got, err := (Brief{Reply: "critic"}).Unwrap(answer); err != nil || string(got) != want {
			t.Errorf("Unwrap(%s) = %s, %v; want %s", answer, got, err, want)
		}
	}
}

func TestUnwrapClassesWhatIsNoReply(t *testing.T) {
	for answer, want := range map[string]Kind{
		"":                     Malformed,
		"I approve.":           Malformed,
		`{"critic": {"a": "`:   Malformed,
		`{"planner": {}}`:      Malformed,
		`{"critic": null}`:     Malformed,
		`{"critic": "great"}`:  Malformed,
		`{"critic": "{\"a\""}`: Malformed,
		"The plan adds a usage limit, reached at 100 calls.": Malformed,
		"You've hit your limit · resets 3pm (UTC)":           Passing,
		"You’ve hit your usage limit. Try again at 8:00 PM.": Passing,
		"Claude AI usage limit reached|1798915474":           Passing,
		"5-hour limit reached ∙ resets 3pm":                  Passing,
	} {
		_, err := Brief{Reply: "critic"}.Unwrap(answer)
		if failure, ok := errors.AsType[*Failure](err); !ok || failure.Kind != want {
			t.Errorf("Unwrap(%q) = %#v, want a failure of kind %d", answer, err, want)
		}
	}
}

func FuzzUnwrap(f *testing.F) {
	f.Add(`so {"r": {"a": [null, {"b": null}]}} then`)
	f.Add("\x1b[2Jprose")
	f.Fuzz(func(t *testing.T, answer string) {
		reply, err := Brief{Reply: "r"}.Unwrap(answer)
		if err != nil && strings.ContainsAny(err.Error(), "\x1b\n") {
			t.Errorf("the error is not one plain line: %q", err)
		}
		if err == nil && (!json.Valid(reply) || string(DropNulls(reply)) != string(reply)) {
			t.Errorf("the reply is not clean JSON: %q", reply)
		}
	})
}

func TestStrictAllowsNullWhereAPropertyWasOptional(t *testing.T) {
	type finding struct {
		Problem  string `json:"problem"`
		Severity string `json:"severity,omitempty"`
	}
	schema, err := jsonschema.For[struct {
		Findings []finding `json:"findings,omitempty"`
	}](nil)
	if err != nil {
		t.Fatal(err)
	}
	schema.Properties["findings"].Items.Properties["severity"].Enum = []any{"major"}
	before, _ := json.Marshal(schema)
	strict, err := Strict(schema).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	if after, _ := json.Marshal(schema); string(after) != string(before) {
		t.Errorf("the original changed to %s", after)
	}
	for instance, valid := range map[string]bool{
		`{"findings": null}`: true,
		`{"findings": [{"problem": "p", "severity": null}]}`:    true,
		`{"findings": [{"problem": "p", "severity": "major"}]}`: true,
		`{}`:                               false,
		`{"findings": null, "more": 1}`:    false,
		`{"findings": [{"problem": "p"}]}`: false,
		`{"findings": [{"problem": null, "severity": null}]}`:  false,
		`{"findings": [{"problem": "p", "severity": "huge"}]}`: false,
	} {
		var value any
		_ = json.Unmarshal([]byte(instance), &value)
		if err := strict.Validate(value); (err == nil) != valid {
			t.Errorf("%s: got %v, want valid to be %t", instance, err, valid)
		}
	}
}
