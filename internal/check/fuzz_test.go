package check_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"ralplan/internal/check"
	"ralplan/internal/plan"
)

func FuzzPlan(f *testing.F) {
	f.Add(example(f))
	f.Add("---\ntodos:\n  - id: a\n    dependencies: [a]\n  - b\n---\n````md\n```\n<!--\n> - [ ] T001 [x](a.go#L1) `a.go` 第1行")
	for _, t := range tongues {
		for layout := range layouts {
			f.Add(soundSketch(t).write(layout))
		}
	}
	r := open(f, shop())
	withoutDigits := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return '0' <= r && r <= '9' }), "")
	}
	f.Fuzz(func(t *testing.T, text string) {
		report, err := check.Plan(t.Context(), r, text, check.Options{})
		if err != nil || !utf8.ValidString(text) {
			return
		}
		for _, finding := range report.Findings {
			if finding.Line < 1 || finding.Line > max(len(plan.Lines(text)), 1) || finding.Fix == "" {
				t.Errorf("%+v", finding)
			}
		}
		if fixed := check.Fix(r, text); withoutDigits(fixed) != withoutDigits(text) {
			t.Errorf("more than numbers changed:\n%s", fixed)
		}
		check.Anchor(r, text)
		check.Changed(t.Context(), r, text)
		if digest := plan.Digest(text); plan.Digest(plan.WithStatus(text, plan.Approved)) != digest {
			t.Error("the status counts in the digest")
		}
		_, _ = plan.Apply(plan.Body(text), []plan.Edit{{Section: "Task 2", Replace: text}, {Section: "ADR"}})
	})
}
