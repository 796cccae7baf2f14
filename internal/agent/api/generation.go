package api

import (
	"strconv"
	"strings"

	"ralplan/internal/text"
)

var generationPattern = text.Pattern(`(?:gpt|claude(?:-[a-z]+)?)-(\d(?:[.-]\d\b)?)`)

// generationOf is 5.6 for gpt-5.6-sol and 4.5 for claude-haiku-4-5, also as
// gateways spell them. It is 0 for a name of another form.
func generationOf(model string) (generation float64) {
	if match := generationPattern().FindStringSubmatch(strings.ToLower(model)); match != nil {
		generation, _ = strconv.ParseFloat(strings.Replace(match[1], "-", ".", 1), 64)
	}
	return generation
}
