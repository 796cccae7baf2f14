package check

import (
	"slices"

	"ralplan/internal/markdown"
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
			// The tasks may be in a file that it names, or in a form that the reader does not know.
			possible := len(p.Mentions) > 0 || slices.ContainsFunc(p.Body, func(line markdown.Line) bool {
				return line.Kind == markdown.Item || line.Kind == markdown.Row || line.Kind == markdown.Code && (!p.Verified || !p.Runs(line))
			})
			p.report(certainIf(!possible), p.Title.Line, "no tasks were found",
				"list them under a heading such as `## Tasks`, or head each like `### Step 1: Title`")
		}
	},
}
