package outline

import (
	"slices"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/plan"
	"ralplan/internal/text"
)

var checkRunner = text.Pattern(`^(?:\$ )?(?:cd \S+ && )?(?:[A-Z_]+=\S* )*(?:(?:pytest|tox)$|(?:make|npm|pnpm|yarn|bun|go|cargo|pytest|tox|python3?|uv|npx|nix|mvn|gradle|bazel|just|rake|bundle|mix|deno|dotnet|swift|flutter|curl|\./\S+) \S)`)

// bareCommand matches what is a command even without backticks. In English, "make" is mostly a verb.
var bareCommand = text.Pattern(`\b((?:npm|pnpm|yarn|bun) run [\w:-]*\w|(?:go|cargo|npm|pnpm|yarn) test\b|pytest\b)|(?:[Rr]un |[\x{3000}-\x{ffff}] ?)(make [a-z][\w-]*)|\b(make [a-z][\w-]*)(?: ?[\x{3000}-\x{ffff}]| passes| is green)|\b(make (?:test|lint|check))\b`)

// commandsOf returns the lines and spans of code that start a build tool.
func commandsOf(body markdown.Lines) []plan.Command {
	var commands []plan.Command
	add := func(line markdown.Line, code string) {
		if checkRunner().MatchString(code) {
			commands = append(commands, plan.Command{Line: line.Number, Text: strings.TrimPrefix(code, "$ ")})
		}
	}
	shell := false
	for _, line := range body {
		switch {
		case line.Kind == markdown.Fence:
			_, language := markdown.CutFence(line.Text)
			shell = slices.Contains([]string{"", "sh", "bash", "shell", "zsh", "console"}, strings.ToLower(language))
		case line.Kind == markdown.Code && shell:
			add(line, line.Text)
		case line.Prose():
			for _, span := range markdown.Spans(line.Text) {
				add(line, span.Text)
			}
			if text := markdown.WithoutCode(line.Text); containsAny(text, "make ", " run ", "test") {
				for _, match := range bareCommand().FindAllStringSubmatch(text, -1) {
					add(line, strings.Join(match[1:], ""))
				}
			}
		}
	}
	return commands
}
