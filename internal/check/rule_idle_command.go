package check

import (
	"slices"

	"ralplan/internal/text"
)

var idleCommand = Rule{
	Name: "idle-command",
	Doc:  "A Run line cannot fail, so it proves nothing.",
	own:  true,
	run: func(p *pass) {
		idle := func(words []string) bool { return slices.Contains([]string{"true", ":", "echo", "printf"}, words[0]) }
		for _, command := range p.Commands {
			all := calls(command.Text)
			onlyIdle := len(all) > 0 && !slices.ContainsFunc(all, func(words []string) bool { return !idle(words) })
			if command.Text != p.Own.Draft.Verification.Setup && (onlyIdle || forgiven().MatchString(command.Text)) {
				p.report(Warning, command.Line, "this command cannot fail", "give one that fails before the work and passes after it")
			}
		}
	},
}

var forgiven = text.Pattern(`(?:\|\||;)\s*(?:true|:|exit 0)\s*$`)
