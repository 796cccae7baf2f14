package check

import (
	"slices"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/outline"
	"ralplan/internal/plan"
)

var noTasks = Rule{
	Name: "no-tasks",
	Doc:  "The plan has no tasks.",
	run: func(p *pass) {
		switch {
		case len(p.Tasks) > 0:
		case p.Own != nil:
			p.report(Error, p.headingLine(plan.HeadingTasks), "the plan has no tasks", "add 3 to 6 under `## Tasks`, each headed like `### Task 1: Title`")
		default:
			// The tasks may be in a sibling file, or in a form that the reader does not know.
			elsewhere := strings.Contains(fold(p.Body.String()), "tasks.md") || slices.ContainsFunc(p.Mentions, func(m outline.Mention) bool {
				name := baseName(m.Path)
				return strings.HasSuffix(name, ".md") && (strings.Contains(name, "task") || strings.Contains(name, "plan"))
			})
			numbered := slices.ContainsFunc(p.Body, func(line markdown.Line) bool { return len(line.Marker) > 1 })
			p.report(certainIf(!elsewhere && !numbered), p.Title.Line, "no tasks were found",
				"list them under a heading such as `## Tasks`, or head each like `### Step 1: Title`")
		}
	},
}
