package check

import (
	"cmp"
	"fmt"

	"ralplan/internal/markdown"
	"ralplan/internal/outline"
	"ralplan/internal/plan"
)

var movedCitation = Rule{
	Name: "moved-citation",
	Doc:  "What a citation names is now on another line of its file.",
	run: func(p *pass) {
		for _, c := range p.cited() {
			moved, ok := c.verdict.moved(c.Citation, c.source)
			defined := p.definedAt(c)
			if !ok && defined == 0 || c.verdict.outOfRange || c.planned != nil || !p.first(c.source.path+c.Place()[len(c.Path):]) {
				continue
			}
			name := markdown.InlineCode(cmp.Or(c.Anchor, c.Beside))
			if ok {
				p.report(Warning, c.Row, fmt.Sprintf("%s is at line %d, not at %s", name, moved.Line, c.Place()), movedFix(c, moved))
			} else {
				p.report(Warning, c.Row, fmt.Sprintf("%s is defined at line %d, and is not at %s", name, defined, c.Place()), "cite that line, or the use that you mean")
			}
		}
	},
}

// definedAt returns where a foreign plan's astray name is defined, if it also stands on other lines.
func (p *pass) definedAt(c cited) int {
	if p.Own != nil || len(c.verdict.found) < 2 {
		return 0
	}
	if lines := c.source.definitions(outline.SymbolOf(cmp.Or(c.Anchor, c.Beside))); len(lines) == 1 {
		return lines[0]
	}
	return 0
}

func movedFix(c cited, moved plan.Citation) string {
	if c.Numbers.End == 0 {
		return "write " + markdown.InlineCode(moved.Place())
	}
	return "write " + markdown.InlineCode(moved.Place()) + "; `ralplan check --fix` does that"
}
