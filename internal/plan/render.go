package plan

import (
	"fmt"
	"strconv"
	"strings"

	"ralplan/internal/markdown"
)

// Render returns the body of a plan. Nothing in the draft's text can become a
// heading, a label or a command. What is empty is left out, for the checker to ask for.
func (d Draft) Render() string {
	var w writer
	w.heading(1, escape(d.Title))
	w.heading(2, HeadingApprove)
	w.field(labelBreaks, d.Breaks)
	w.field(labelIrreversible, d.Irreversible)
	w.field(labelYourDecision, d.Decisions...)
	w.heading(2, HeadingContext)
	w.block(escapeProse(d.Context))
	w.bullets(2, HeadingObjectives, d.Objectives)

	w.heading(2, HeadingDeliberation)
	w.numbered(HeadingPrinciples, d.Principles)
	w.numbered(HeadingDrivers, d.Drivers)
	w.heading(3, HeadingOptions)
	for i, option := range d.Options {
		w.option(i, option)
	}
	w.heading(2, HeadingGuardrails)
	w.bullets(3, HeadingMustHave, d.MustHave)
	w.bullets(3, HeadingMustNotHave, d.MustNotHave)

	w.heading(2, HeadingTasks)
	for _, task := range d.Tasks {
		w.task(task)
	}
	w.heading(2, HeadingRisks)
	for _, risk := range d.Risks {
		w.item("- " + bold(labelRisk) + risk.render())
	}
	w.deliberation(d)

	w.heading(2, HeadingVerification)
	w.command("- ", labelSetup, d.Verification.Setup)
	w.criteria(d.Verification.Criteria)
	w.field(labelRollback, d.Verification.Rollback)

	w.heading(2, HeadingADR)
	w.derived(d)
	w.field(labelWhyChosen, d.WhyChosen)
	w.field(labelConsequences, d.Consequences)
	w.field(labelFollowUps, d.FollowUps)
	return w.String()
}

// writer keeps one blank line between blocks, and none between items.
type writer struct {
	strings.Builder
	inList bool
}

func (w *writer) block(s string) {
	if s == "" {
		return
	}
	if w.Len() > 0 {
		w.WriteByte('\n')
	}
	w.WriteString(strings.TrimRight(s, " ") + "\n")
	w.inList = false
}

func (w *writer) item(s string) {
	if w.inList {
		w.WriteString(strings.TrimRight(s, " ") + "\n")
	} else {
		w.block(s)
	}
	w.inList = true
}

func (w *writer) heading(level int, s string) { w.block(strings.Repeat("#", level) + " " + s) }

func bold(label string) string { return "**" + label + ":** " }

func (w *writer) field(label string, values ...string) {
	for _, value := range values {
		if value = escape(value); value != "" {
			w.item("- " + bold(label) + value)
		}
	}
}

func (w *writer) bullets(level int, heading string, items []string) {
	w.heading(level, heading)
	for _, item := range items {
		if item = escape(item); item != "" {
			w.item("- " + item)
		}
	}
}

func (w *writer) numbered(heading string, items []string) {
	w.heading(3, heading)
	number := 0
	for _, item := range items {
		if item = escape(item); item != "" {
			number++
			w.item(fmt.Sprintf("%d. %s", number, item))
		}
	}
}

func optionTitle(position int, name string) string {
	return fmt.Sprintf("%c. %s", 'A'+position%26, name)
}

func (w *writer) option(position int, o Option) {
	name := escape(o.Name)
	name = recode(name, name, chosenMark(), escaping)
	if o.Chosen {
		name = strings.TrimSpace(name + " (chosen)")
	}
	w.heading(4, optionTitle(position, name))
	w.field(labelPro, o.Pros...)
	w.field(labelCon, o.Cons...)
	w.field(labelInvalid, o.InvalidBecause)
}

func (w *writer) task(t Task) {
	w.heading(3, fmt.Sprintf("Task %d: %s", t.ID, escape(t.Title)))
	var files, ids []string
	for _, file := range t.Files {
		if oneLine(file.Path) != "" {
			files = append(files, string(parseAction(string(file.Action), EditFile))+" "+file.String())
		}
	}
	for _, id := range t.DependsOn {
		ids = append(ids, strconv.Itoa(id))
	}
	w.item("- " + bold(labelFiles) + listOrNone(files))
	w.item("- " + bold(labelDependsOn) + listOrNone(ids))
	w.block(escapeProse(t.Work))
	w.field(labelOnError, t.OnError)
	w.criteria(t.Criteria)
}

func listOrNone(items []string) string {
	if len(items) == 0 {
		return "none"
	}
	return strings.Join(items, ", ")
}

func (w *writer) criteria(criteria []Criterion) {
	for _, c := range criteria {
		w.item("- " + bold(labelDoneWhen) + escape(c.DoneWhen))
		w.command("  - ", labelRun, c.Run)
	}
}

// command gives each line of a script a span of its own. Joining them would
// change what they do; apart, they are no command, and the checker says so.
func (w *writer) command(marker, label, script string) {
	lines := linesOf(script)
	for i, line := range lines {
		lines[i] = markdown.InlineCode(line)
	}
	if len(lines) > 0 {
		w.item(marker + bold(label) + strings.Join(lines, " "))
	}
}

func (r Risk) render() string {
	return strings.TrimSpace(escape(r.Risk) + " " + bold(labelMitigation) + escape(r.Mitigation))
}

func (w *writer) deliberation(d Draft) {
	if len(d.PreMortem) > 0 {
		w.heading(2, HeadingPreMortem)
		for i, risk := range d.PreMortem {
			w.item(fmt.Sprintf("%d. %s", i+1, risk.render()))
		}
	}
	if d.TestPlan != nil {
		w.heading(2, HeadingTestPlan)
		w.field(labelUnit, d.TestPlan.Unit)
		w.field(labelIntegration, d.TestPlan.Integration)
		w.field(labelEndToEnd, d.TestPlan.EndToEnd)
		w.field(labelObservability, d.TestPlan.Observability)
	}
}

// derived writes the lines of the ADR that only restate the options and drivers.
func (w *writer) derived(d Draft) {
	var chosen, others []string
	for i, option := range d.Options {
		if option.Chosen {
			chosen = append(chosen, optionTitle(i, option.Name))
		} else {
			others = append(others, optionTitle(i, option.Name))
		}
	}
	w.field(labelDecision, sentences(chosen))
	w.field(labelDrivers, sentences(d.Drivers))
	w.field(labelAlternatives, sentences(others))
}

func sentences(items []string) string {
	var all []string
	for _, item := range items {
		if item = oneLine(item); item != "" && strings.TrimRight(item, ".?!。？！") == item {
			item += "."
		}
		all = append(all, item)
	}
	return strings.Join(all, "\n")
}
