package check

import (
	"cmp"
	"fmt"

	"ralplan/internal/markdown"
	"ralplan/internal/plan"
)

var movedCitation = Rule{
	Name: "moved-citation",
	Doc:  "What a citation names is now on another line of its file.",
	run: func(p *pass) {
		for _, c := range p.cited() {
			moved, ok := c.verdict.moved(c.Citation, c.source)
			if ok && !c.verdict.outOfRange && c.planned == nil && p.first(c.source.path+c.Place()[len(c.Path):]) {
				p.report(Warning, c.Row, fmt.Sprintf("%s is at line %d, not at %s", markdown.InlineCode(cmp.Or(c.Anchor, c.Beside)), moved.Line, c.Place()), movedFix(moved))
			}
		}
	},
}

func movedFix(moved plan.Citation) string {
	return "write " + markdown.InlineCode(moved.Place()) + "; `ralplan check --fix` does that"
}
