package check

import (
	"fmt"

	"ralplan/internal/markdown"
)

var unplannedCaller = Rule{
	Name: "unplanned-caller",
	Doc:  "A symbol that the plan changes is used in a file that the plan never names.",
	run: func(p *pass) {
		for _, symbol := range p.symbols().changed {
			var places []string
			for _, use := range symbol.uses {
				places = append(places, use.Place())
			}
			if len(places) > 0 && symbol.Task != nil {
				p.report(Warning, symbol.Row, fmt.Sprintf("%s is also used at %s, which the plan never names", markdown.InlineCode(symbol.Name.Name), some(places)),
					"add those files to a task, or say why they are unaffected")
			}
		}
	},
}
