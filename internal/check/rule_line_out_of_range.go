package check

var lineOutOfRange = Rule{
	Name: "line-out-of-range",
	Doc:  "A citation points past the end of its file.",
	run: func(p *pass) {
		for _, c := range p.cited() {
			if !c.verdict.outOfRange || c.planned != nil || !p.first(c.source.path+c.Place()[len(c.Path):]) {
				continue
			}
			fix := "cite lines that the file has"
			if moved, ok := c.verdict.moved(c.Citation, c.source); ok {
				fix = movedFix(c, moved)
			}
			p.report(certainIf(!c.Guessed), c.Row, c.source.whyOutOfRange(c.Citation), fix)
		}
	},
}
