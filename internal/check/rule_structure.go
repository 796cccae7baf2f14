package check

import (
	"fmt"
	"slices"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/plan"
	"ralplan/internal/text"
)

var structure = Rule{
	Name: "structure",
	Doc:  "Part of the plan would be passed over: it is under a repeated or misplaced heading, or in a fence left open.",
	own:  true,
	run: func(p *pass) {
		if line, open := p.openBlock(); open {
			p.report(Error, line, "this code fence or comment is never closed, and hides the rest of the plan", "close it")
			return
		}
		if mode := p.Own.Header.Mode; mode != "" && mode != plan.Standard && mode != plan.Deliberate {
			p.report(Error, 1, fmt.Sprintf("there is no mode %q", mode), "write `mode: standard` or `mode: deliberate`")
		}
		owners := p.Owners()
		for _, task := range p.Tasks {
			if !p.first(task.ID) {
				p.report(Error, task.Line, "two tasks are numbered "+task.ID, "give each task its own number")
			}
		}
		tasks := plan.Find(p.Body, plan.HeadingTasks)
		for _, line := range p.Body {
			if line.Kind != markdown.Heading || line.Level == 1 || owners[line.Number] != nil {
				continue
			}
			switch amongTasks := tasks != nil && tasks[0].Number < line.Number && line.Number <= tasks[len(tasks)-1].Number; {
			case amongTasks:
				p.report(Error, line.Number, "this heading is under Tasks, but is not a task's", "head it like `### Task 1: Title`, or move it")
			case tasks != nil && taskLike().MatchString(line.Text):
				p.report(Error, line.Number, "this task is outside the Tasks section", "move it there, headed like `### Task 1: Title`")
			case plan.IsHeading(line.Text) && !p.first(strings.ToLower(line.Text)):
				p.report(Error, line.Number, "there are two sections headed "+line.Text+", and only the first is read", "merge them")
			}
		}
	},
}

var taskLike = text.Pattern(`(?i)^task\s*\d`)

// openBlock returns the line of a fence or comment that runs over headings to the end of our own plan.
func (p *pass) openBlock() (line int, open bool) {
	hidden := func(l markdown.Line) bool {
		return l.Kind == markdown.Code || l.Kind == markdown.Hidden || l.Kind == markdown.Blank
	}
	start := len(p.Lines)
	for start > 0 && hidden(p.Lines[start-1]) {
		start--
	}
	tail := p.Lines[start:]
	if p.Own == nil || !slices.ContainsFunc(tail, func(l markdown.Line) bool { return strings.HasPrefix(l.Raw, "## ") }) ||
		strings.Contains(tail.String(), "-->") {
		return 0, false
	}
	if first := slices.IndexFunc(tail, func(l markdown.Line) bool { return l.Kind != markdown.Blank }); tail[first].Kind == markdown.Hidden {
		return tail[first].Number, true
	}
	return start, true
}
