package agent

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ralplan/internal/text"
)

// Mentions reports whether a provider's words hold one of some lower-case phrases.
func Mentions(words string, phrases ...string) bool {
	words = strings.ToLower(words)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(words, phrase) })
}

// IsOverflow reports whether an error says that the prompt was too long, for
// which no two servers have the same code.
func IsOverflow(words string) bool {
	return Mentions(words, "context_length", "context length", "context window", "context size", "context limit",
		"prompt is too long", "input is too long", "maximum prompt length", "maximum number of tokens", "exceeds the maximum length",
		"range of input length", "reduce the length of the messages", "exceeded model token limit",
		"request too large") // OpenAI's 429 for more than a minute's tokens at once
}

var limitNotice = text.Pattern(`(?i)^\W*(you('ve|’ve| have) (hit|reached) your [\w -]{0,30}limit|you('re|’re| are) out of [\w ]{0,20}(usage|credits)` +
	`|(claude( ai)? usage|usage|weekly|session|\d+-hour) limit (reached|exceeded))`)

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
