package agent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"ralplan/internal/text"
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
	reply := DropNulls(replies[b.Reply])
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

var limitNotice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\W*(you('ve|’ve| have) (hit|reached) your [\w -]{0,30}limit|you('re|’re| are) out of [\w ]{0,20}(usage|credits)` +
		`|(claude( ai)? usage|usage|weekly|session|\d+-hour) limit (reached|exceeded))`)
})

// IsLimitNotice reports whether a final answer is only the notice that some
// clients and gateways send, as if it were a success, when an allowance is spent.
func IsLimitNotice(answer string) bool {
	return len(answer) < 400 && limitNotice().MatchString(answer)
}

// UsageLimit is the failure for a spent allowance, given the provider's words.
func UsageLimit(notice string) *Failure {
	return &Failure{Kind: Passing, Message: "usage limit reached: " + Excerpt(notice)}
}

// Excerpt shortens a provider's or a model's words to one printable line.
func Excerpt(words string) string {
	return ansi.Truncate(text.Printable(text.Line(words)), 300, "…")
}
