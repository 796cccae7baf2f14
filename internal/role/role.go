// Package role is what the models are told and what they may answer: the
// prompts, the briefs and the schemas of the replies.
package role

import (
	"embed"
	"strings"

	"ralplan/internal/consensus"
)

//go:embed prompts/*.md
var prompts embed.FS

// System is the prompt that all roles share.
func System() string { return prompt("shared") }

// Prompt is the duties of one of the four roles.
func Prompt(role consensus.Role) string { return prompt(string(role)) }

func prompt(name string) string {
	content, err := prompts.ReadFile("prompts/" + name + ".md")
	if err != nil {
		panic(err)
	}
	return strings.TrimSpace(string(content))
}
