package check

import (
	"slices"

	"ralplan/internal/outline"
)

// shortPlan is the most tasks for which criteria at the end are soon enough.
const shortPlan = 5

var noAcceptance = Rule{
	Name: "no-acceptance",
	Doc:  "A task does not say when it is done.",
	run: func(p *pass) {
		leaves := p.leaves()
		hasCriteria := func(t *outline.Task) bool { return t != nil && len(t.Criteria) > 0 }
		lacking := slices.DeleteFunc(slices.Clone(leaves), func(t *outline.Task) bool {
			return hasCriteria(t) || hasCriteria(t.Parent) || slices.ContainsFunc(t.Subtasks, hasCriteria)
		})
		none := len(lacking) == len(leaves)
		if p.Own == nil && !none {
			// A task that tests is its own criterion, unless it is the one task that writes none.
			alone := len(lacking) == 1
			lacking = slices.DeleteFunc(lacking, func(t *outline.Task) bool { return t.Verifies() && (!alone || p.Runs(t.Lines...)) })
		}
		const fix = "add a line such as `Acceptance: …` with a result that can be checked"
		switch {
		case len(lacking) == 0:
		case p.Own != nil:
			for _, task := range lacking {
				p.report(Error, task.Line, task.Name+" has no acceptance criterion",
					"add `- **Done when:** …` and, wherever a command can prove it, a nested `- **Run:**` line")
			}
		case none && len(p.Criteria) > 0 && len(leaves) <= shortPlan:
		case none && len(p.Criteria) > 0:
			p.report(Warning, p.Criteria[0].Line, "acceptance criteria are given once for the whole plan", "give each task its own, so that each can be checked when it ends")
		case none:
			p.report(certainIf(!p.Verified && !p.Unread && len(p.Commands) == 0 && !outline.SpeaksOfTests(p.Body)), leaves[0].Line, "no task has acceptance criteria", "to each, "+fix)
		case len(lacking) > 2 || len(lacking) > 1 && len(p.Criteria) > 0:
			p.report(Warning, lacking[0].Line, taskNames(lacking)+" have no acceptance criteria", "to each, "+fix)
		default:
			// Where its siblings show how this plan writes criteria, their absence is no guess.
			labelled := !slices.ContainsFunc(leaves, func(t *outline.Task) bool { return t.Inferred })
			for _, task := range lacking {
				p.report(certainIf(labelled && len(lacking) == 1 && len(p.Criteria) == 0 && !hasCode(task.Lines) && !outline.SpeaksOfTests(task.Lines)), task.Line, task.Name+" has no acceptance criteria", fix)
			}
		}
	},
}
