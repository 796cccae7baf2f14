package check

import (
	"slices"

	"ralplan/internal/outline"
	"ralplan/internal/plan"
)

var noVerification = Rule{
	Name: "no-verification",
	Doc:  "Nothing says how the finished work is proved.",
	run: func(p *pass) {
		switch {
		case p.Own != nil && !p.Verified:
			p.report(Error, p.headingLine(plan.HeadingVerification), "the plan has no verification",
				"under `## Verification`, add `- **Done when:** …` with a nested `- **Run:**` line that proves the merged result")
		case p.Own != nil:
			if !slices.ContainsFunc(p.Own.Draft.Verification.Criteria, func(c plan.Criterion) bool { return c.Run != "" }) && len(p.strayCommands()) == 0 {
				p.report(Warning, p.headingLine(plan.HeadingVerification), "the verification runs no command", "add a `- **Run:**` line, such as the project's test suite")
			}
		case len(p.Tasks) > 0 && !p.Verified:
			p.report(certainIf(!p.Unread && len(p.Commands) == 0 && !hasCode(p.Body) && !outline.SpeaksOfTests(p.Lines)), p.Title.Line,
				"nothing says how the finished work is verified", "add a section such as `## Verification`, with the commands that prove it")
		}
	},
}
