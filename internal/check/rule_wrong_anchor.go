package check

import "cmp"

var wrongAnchor = Rule{
	Name: "wrong-anchor",
	Doc:  "A citation's anchor is nowhere in its file, or on several other lines.",
	run: func(p *pass) {
		for _, c := range p.cited() {
			quoted := c.Anchor != ""
			c.Anchor = cmp.Or(c.Anchor, c.Beside)
			if v := c.verdict; v.astray && len(v.found) != 1 && p.definedAt(c) == 0 && !v.outOfRange && c.planned == nil && p.first(c.source.path+" "+c.Anchor) {
				// Only in our format are the brackets after a citation sure to hold a quotation.
				message, fix := c.source.whyAstray(c.Citation, v)
				p.report(certainIf(p.Own != nil && quoted), c.Row, message, fix)
			}
		}
	},
}
