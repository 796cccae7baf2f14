package check

import (
	"slices"
	"strings"

	"ralplan/internal/plan"
)

var missingSection = Rule{
	Name: "missing-section",
	Doc:  "A section or a labelled line that the format requires is missing or empty.",
	own:  true,
	run: func(p *pass) {
		d := p.Own.Draft
		need := func(heading string, parts ...part) {
			var missing []string
			for _, part := range parts {
				if !part.present {
					missing = append(missing, "`"+part.form+"`")
				}
			}
			switch {
			case plan.Find(p.Body, heading) == nil:
				p.report(Error, p.Title.Line, "the plan has no "+heading+" section", "add it, with "+strings.Join(missing, ", "))
			case len(missing) > 0:
				p.report(Error, p.headingLine(heading), heading+" is incomplete", "add "+strings.Join(missing, ", "))
			}
		}
		if d.Title == "" {
			p.report(Error, p.Title.Line, "the plan has no title", "open it with `# Title`")
		}
		need(plan.HeadingApprove, labelled("Breaks", d.Breaks), labelled("Cannot be undone", d.Irreversible))
		need(plan.HeadingContext, part{"how the code works today", d.Context != ""})
		need(plan.HeadingObjectives, part{"- a measurable end state", len(d.Objectives) > 0})
		need(plan.HeadingMustHave, part{"- what the work must keep to", len(d.MustHave) > 0})
		need(plan.HeadingMustNotHave, part{"- what the work must not do", len(d.MustNotHave) > 0})
		need(plan.HeadingRisks, part{"- **Risk:** … **Mitigation:** …", len(d.Risks) > 0 && mitigated(d.Risks)})
		need(plan.HeadingADR, labelled("Why chosen", d.WhyChosen), labelled("Consequences", d.Consequences), labelled("Follow-ups", d.FollowUps))
		if p.Verified {
			need(plan.HeadingVerification, labelled("Rollback", d.Verification.Rollback))
		}
		if p.Own.Header.Mode != plan.Deliberate {
			return
		}
		need(plan.HeadingPreMortem, part{"1. how it failed. **Mitigation:** …", len(d.PreMortem) > 0 && mitigated(d.PreMortem)})
		var tests plan.TestPlan
		if d.TestPlan != nil {
			tests = *d.TestPlan
		}
		need(plan.HeadingTestPlan, labelled("Unit", tests.Unit), labelled("Integration", tests.Integration),
			labelled("End to end", tests.EndToEnd), labelled("Observability", tests.Observability))
	},
}

// part is something that a section must hold, and how it is written.
type part struct {
	form    string
	present bool
}

func labelled(label, value string) part { return part{"- **" + label + ":** …", value != ""} }

func mitigated(risks []plan.Risk) bool {
	return !slices.ContainsFunc(risks, func(r plan.Risk) bool { return r.Risk == "" || r.Mitigation == "" })
}
