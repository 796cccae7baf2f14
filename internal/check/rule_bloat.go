package check

import (
	"fmt"

	"ralplan/internal/markdown"
	"ralplan/internal/plan"
)

// A page is about 50 lines. Other tools' plans hold code by design, and are allowed more.
const (
	codeWarning        = 30
	codeError          = 100
	foreignCodeWarning = 150
	sizeWarning        = 24 << 10
	foreignSizeWarning = 64 << 10
)

var bloat = Rule{
	Name: "bloat",
	Doc:  "The plan holds pages of code, is very long, or doubled in a revision.",
	run: func(p *pass) {
		code, firstCode, size := 0, 0, 0
		for _, line := range p.Body {
			size += len(line.Raw) + 1
			if line.Kind == markdown.Code && line.Text != "" {
				if code++; code == 1 {
					firstCode = line.Number
				}
			}
		}
		own, before := p.Own != nil, len(plan.Body(p.options.Previous))
		const shorter = "say each thing once, and leave out what the executor can read in the code"
		switch {
		case own && code > codeWarning || code > foreignCodeWarning:
			p.report(certainIf(own && code > codeError), firstCode, fmt.Sprintf("the plan holds %d lines of code", code),
				"say what changes and why, with at most a signature; the code is the executor's to write")
		case before > 0 && size >= 2*before:
			p.report(certainIf(size > sizeWarning), p.Title.Line, fmt.Sprintf("the plan doubled in one revision, from %d to %d bytes", before, size), shorter)
		case own && size > sizeWarning || size > foreignSizeWarning:
			p.report(Warning, p.Title.Line, fmt.Sprintf("the plan is %d KB long", size>>10), shorter+", or split it")
		}
	},
}
