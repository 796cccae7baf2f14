package plan_test

import (
	"strings"
	"testing"

	"ralplan/internal/plan"
)

func TestApply(t *testing.T) {
	body := plan.Body(example(t))
	for name, c := range map[string]struct {
		edits []plan.Edit
		want  func(*plan.Draft)
	}{
		"nothing": {nil, func(*plan.Draft) {}},
		"words": {
			[]plan.Edit{{Section: "task 1", Find: "the order id as", Replace: "a hash as"}},
			func(d *plan.Draft) { d.Tasks[0].Work = "Pass a hash as the key." },
		},
		"a section without its heading": {
			[]plan.Edit{{Section: "## Must Have", Replace: "- A key."}},
			func(d *plan.Draft) { d.MustHave = []string{"A key."} },
		},
		"the title": {
			[]plan.Edit{{Section: "Retry failed payments", Replace: "# Retry"}},
			func(d *plan.Draft) { d.Title = "Retry" },
		},
		"a removed task": {
			[]plan.Edit{{Section: "Task 3"}},
			func(d *plan.Draft) { d.Tasks = d.Tasks[:2] },
		},
		"sections return to their places": {
			[]plan.Edit{
				{Section: "Task 2"},
				{Section: "Pre-mortem"},
				{Section: "Pre-mortem", Replace: "1. Slow. **Mitigation:** less."},
				{Section: "Task 2", Replace: "### Task 2: Log\n\n- **Files:** none\n- **Depends on:** none\n"},
			},
			func(d *plan.Draft) {
				d.Tasks[1], d.PreMortem = plan.Task{ID: 2, Title: "Log"}, []plan.Risk{{Risk: "Slow.", Mitigation: "less."}}
			},
		},
		"the ADR follows the options": {
			[]plan.Edit{{Section: "Option A", Find: " (chosen)"}, {Section: "C. Wait", Replace: "#### C. Wait (chosen)"}},
			func(d *plan.Draft) {
				d.Options = append(d.Options, plan.Option{Name: "Wait", Chosen: true})
				d.Options[0].Chosen = false
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := plan.Apply(body, c.edits)
			want := plan.ParseBody(body)
			c.want(&want)
			equal(t, err, nil)
			equal(t, got, want.Render())
		})
	}
}

func TestApplyKeepsAUsersOwnSection(t *testing.T) {
	const notes = "## My notes\n\nAsk <b>Kim</b>.\n\n"
	body := strings.Replace(plan.Body(example(t)), "## Risks", notes+"## Risks", 1)
	got, err := plan.Apply(body, []plan.Edit{{Section: "Risks", Find: "triple", Replace: "double"}})
	equal(t, err, nil)
	equal(t, got, strings.Replace(body, "triple", "double", 1))
}

func TestApplySaysHowToMendAnEdit(t *testing.T) {
	for want, edit := range map[string]plan.Edit{
		`the headings are: "Retry`: {Section: "Task 9", Find: "x"},
		"occurs 3 times":           {Section: "Task 3", Find: "Done when"},
		`but in "Risks"`:           {Section: "Task 3", Find: "triple"},
		"copy the text exactly":    {Section: "Task 3", Find: "quadruple"},
		"written by ralplan":       {Section: "Review", Replace: "- **Roles:** all approved"},
		"nothing closes":           {Section: "Context", Replace: "```\ncode"},
	} {
		if _, err := plan.Apply(plan.Body(example(t)), []plan.Edit{edit}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", edit, err, want)
		}
	}
}
