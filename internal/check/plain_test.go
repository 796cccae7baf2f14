package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ralplan/internal/check"
)

func TestPlainFaultsOfForeignPlansAreErrors(t *testing.T) {
	r := open(t, shop())
	each := func(change func(*step)) func(*sketch) {
		return func(s *sketch) {
			for i := range s.steps {
				change(&s.steps[i])
			}
		}
	}
	unproved := func(s *sketch) {
		each(func(t *step) { t.criterion = "" })(s)
		s.command = ""
	}
	for rule, plant := range map[string]func(*sketch){
		"no-tasks":                  func(s *sketch) { s.steps = nil },
		"vague-goal":                func(s *sketch) { s.goal = s.vague },
		"no-file-reference":         func(s *sketch) { each(func(t *step) { t.work = s.title })(s) },
		"no-acceptance":             unproved,
		"no-acceptance in one task": func(s *sketch) { s.steps[1].criterion = "" },
		"no-verification":           func(s *sketch) { s.command = "" },
		"dependency-cycle":          func(s *sketch) { s.steps[0].needs = "3" },
		"missing-file":              func(s *sketch) { s.steps[0].work = fmt.Sprintf(s.edit, "`pay/refund.go`") },
		"line-out-of-range":         func(s *sketch) { s.steps[0].work = fmt.Sprintf(s.edit, "`pay/charge.go:410`") },
	} {
		for language, words := range tongues {
			for layout := range layouts {
				s := soundSketch(words)
				plant(&s)
				report := run(t, r, s.write(layout))
				if !slices.ContainsFunc(report.Errors(), func(f check.Finding) bool { return strings.HasPrefix(rule, f.Rule) }) {
					t.Errorf("%s, %s, %s: got %q", rule, language, layout, describe(report.Findings))
				}
			}
		}
	}
}
