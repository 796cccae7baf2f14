package check

import (
	"math"

	"ralplan/internal/plan"
	"ralplan/internal/text"
)

var count = Rule{
	Name: "count",
	Doc:  "The plan must have 3 to 5 principles, 3 drivers, 2 or more options, 3 to 6 tasks and, if deliberate, 3 pre-mortem scenarios.",
	own:  true,
	run: func(p *pass) {
		d := p.Own.Draft
		// The counts bind the Planner. A person may trim a plan that has left the loop, and still approve it.
		trimmed := p.Own.Edited
		between := func(heading, noun string, have, least, most int, fix string) {
			if have < least || have > most {
				p.report(certainIf(!trimmed), p.headingLine(heading), "the plan has "+text.Count(have, noun), fix)
			}
		}
		between(plan.HeadingPrinciples, "principle", len(d.Principles), 3, 5, "list 3 to 5 under `### Principles`")
		between(plan.HeadingDrivers, "decision driver", len(d.Drivers), 3, 3, "list exactly the top 3 under `### Decision Drivers`")
		between(plan.HeadingOptions, "option", len(d.Options), 2, math.MaxInt,
			"give at least 2 under `### Options`, each headed like `#### B. Name`; one that cannot work carries `- **Invalid because:** …`")
		if len(d.PreMortem) > 0 && p.Own.Header.Mode == plan.Deliberate {
			between(plan.HeadingPreMortem, "pre-mortem scenario", len(d.PreMortem), 3, math.MaxInt, "give 3, each with a mitigation")
		}
		if trimmed = trimmed || plan.Find(p.Lines, plan.HeadingReview) != nil; len(d.Tasks) > 0 {
			between(plan.HeadingTasks, "task", len(d.Tasks), 3, 6, "split or merge them into 3 to 6, each one commit's worth")
		}
	},
}
