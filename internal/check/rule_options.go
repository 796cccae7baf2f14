package check

import (
	"fmt"

	"ralplan/internal/plan"
)

var options = Rule{
	Name: "options",
	Doc:  "Exactly one option is chosen, and each has a pro and a con, or says why it is invalid.",
	own:  true,
	run: func(p *pass) {
		line, chosen := p.headingLine(plan.HeadingOptions), 0
		for _, option := range p.Own.Draft.Options {
			if option.Chosen {
				chosen++
			}
			switch {
			case option.Chosen && option.InvalidBecause != "":
				p.report(Error, line, fmt.Sprintf("option %q is both chosen and invalid", option.Name), "choose another, or remove its `**Invalid because:**`")
			case option.InvalidBecause == "" && (len(option.Pros) == 0 || len(option.Cons) == 0):
				p.report(Error, line, fmt.Sprintf("option %q lacks a pro or a con", option.Name),
					"give it `- **Pro:** …` and `- **Con:** …`, or `- **Invalid because:** …` if it cannot work")
			}
		}
		if chosen != 1 && len(p.Own.Draft.Options) > 0 {
			p.report(Error, line, fmt.Sprintf("%d options are chosen", chosen), "end the heading of exactly one with `(chosen)`")
		}
	},
}
