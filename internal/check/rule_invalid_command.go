package check

import (
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/text"
)

var invalidCommand = Rule{
	Name: "invalid-command",
	Doc:  "A Run or Setup line is not valid shell, or looks like a command and would not be executed.",
	own:  true,
	run: func(p *pass) {
		for _, command := range p.Commands {
			if _, err := parseShell(command.Text); err != nil {
				p.report(Error, command.Line, "the command is not valid shell: "+err.Error(), "write one line of POSIX shell or bash")
			}
		}
		for _, line := range p.strayCommands() {
			p.report(Error, line, "this line looks like a command, but would not be executed",
				"write \"- **Run:** `command`\" under its `**Done when:**`, or one \"- **Setup:** `command`\" under Verification: "+
					"one code span on one line with nothing beside it, and && between steps")
		}
	},
}

var commandLabel = text.Pattern(`(?i)(?:^|[^\\])(?:\*\*|__)(?:run|setup)(?:[:：]\s*(?:\*\*|__)|(?:\*\*|__)[:：])`)

// strayCommands returns the lines that a reader would take for commands, and that are none.
func (p *pass) strayCommands() []int {
	executed := map[int]bool{}
	for _, command := range p.Commands {
		executed[command.Line] = true
	}
	var stray []int
	underCriterion := false
	for _, line := range p.Body {
		if line.Kind == markdown.Heading || line.Kind == markdown.Item && line.Level == 1 {
			underCriterion = strings.Contains(strings.ToLower(line.Text), "**done when")
		}
		unbolded := underCriterion && line.Kind == markdown.Item && strings.HasPrefix(strings.ToLower(line.Text), "run:")
		if line.Prose() && !executed[line.Number] && (unbolded || commandLabel().MatchString(markdown.WithoutCode(line.Text))) {
			stray = append(stray, line.Number)
		}
	}
	return stray
}
