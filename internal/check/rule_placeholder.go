package check

import (
	"ralplan/internal/outline"
)

var placeholder = Rule{
	Name: "placeholder",
	Doc:  "Something is left to be filled in, such as TBD.",
	run: func(p *pass) {
		unsettled, owners := p.Unsettled(), p.Owners()
		for _, line := range p.Body {
			if found, alone := outline.Placeholder(line); found != "" && (!unsettled[line.Number] || alone && p.Own != nil) {
				p.report(certainIf(alone && (p.Own != nil || owners[line.Number] != nil)), line.Number,
					found+" leaves something undecided", "decide it, or put it to the approver as a question")
			}
		}
	},
}
