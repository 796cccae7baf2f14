package plan

import (
	"errors"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/text"
)

// ErrForeign says that a text is not in ralplan's own format.
var ErrForeign = errors.New("it is not in ralplan's format; `ralplan review --revise` turns it into a plan that is")

// Parse reads a whole file. What is missing from it is the checker's business.
func Parse(text string) (Plan, error) {
	header, err := ParseHeader(text)
	if err != nil {
		return Plan{}, err
	}
	body, record := splitRecord(markdown.Parse(text).Body())
	draft, _ := read(body)
	return Plan{header, draft, record}, nil
}

// ParseBody reads the part of a plan that the Planner writes.
func ParseBody(body string) Draft {
	draft, _ := Read(markdown.Parse(body))
	return draft
}

// Layout says where the parts of a draft stand in its text.
type Layout struct {
	Body         markdown.Lines // without the front matter and the record
	Tasks        []TaskLayout   // one for each of the draft's
	Verification []Command
}

// TaskLayout says where a task stands.
type TaskLayout struct {
	Lines     markdown.Lines
	Files     []int // the line of each of the task's
	DependsOn int   // 0 without that label
	Criteria  []int
	Commands  []Command
}

// Command is a Run or Setup line that will be executed.
type Command struct {
	Line int
	Text string
}

// Read returns the draft that a document holds, and where its parts stand.
func Read(lines markdown.Lines) (Draft, Layout) {
	body, _ := splitRecord(lines.Body())
	return read(body)
}

func read(body markdown.Lines) (Draft, Layout) {
	var d Draft
	layout := Layout{Body: body}
	for _, line := range body {
		if line.Kind == markdown.Heading && line.Level == 1 {
			d.Title = unescape(line.Text)
			break
		}
	}
	approve := fieldsOf(Find(body, HeadingApprove))
	d.Breaks, d.Irreversible, d.Decisions = approve.one(labelBreaks), approve.one(labelIrreversible), approve.all(labelYourDecision)
	if context := Find(body, HeadingContext); context != nil {
		d.Context = unescapeProse(context[1:].String())
	}
	d.Objectives = listOf(Find(body, HeadingObjectives))
	d.Principles = listOf(Find(body, HeadingPrinciples))
	d.Drivers = listOf(Find(body, HeadingDrivers))
	for _, option := range subsections(Find(body, HeadingOptions)) {
		d.Options = append(d.Options, readOption(option))
	}
	d.MustHave = listOf(Find(body, HeadingMustHave))
	d.MustNotHave = listOf(Find(body, HeadingMustNotHave))
	for _, lines := range subsections(Find(body, HeadingTasks)) {
		if task, place, ok := readTask(lines); ok {
			d.Tasks, layout.Tasks = append(d.Tasks, task), append(layout.Tasks, place)
		}
	}
	d.Risks = readRisks(Find(body, HeadingRisks))
	d.PreMortem = readRisks(Find(body, HeadingPreMortem))
	if section := Find(body, HeadingTestPlan); section != nil {
		tests := fieldsOf(section)
		d.TestPlan = &TestPlan{tests.one(labelUnit), tests.one(labelIntegration), tests.one(labelEndToEnd), tests.one(labelObservability)}
	}
	d.Verification, layout.Verification = readVerification(fieldsOf(Find(body, HeadingVerification)))
	adr := fieldsOf(Find(body, HeadingADR))
	d.WhyChosen, d.Consequences, d.FollowUps = adr.one(labelWhyChosen), adr.one(labelConsequences), adr.one(labelFollowUps)
	return d, layout
}

// subsections returns the sections directly under a section's heading.
func subsections(section markdown.Lines) []markdown.Lines {
	var all []markdown.Lines
	for i := 1; i < len(section); i++ {
		if section[i].Kind == markdown.Heading {
			all = append(all, section.Under(i))
			i += len(all[len(all)-1]) - 1
		}
	}
	return all
}

var optionHeading = text.Pattern(`(?i)^(?:option\s+)?[a-z][.:)](?:\s+|$)`)

func readOption(section markdown.Lines) Option {
	name := optionHeading().ReplaceAllString(section[0].Text, "")
	fields := fieldsOf(section)
	option := Option{Pros: fields.all(labelPro), Cons: fields.all(labelCon), InvalidBecause: fields.one(labelInvalid)}
	if before, _, found := cutUnescaped(name, chosenMark()); found {
		name, option.Chosen = before, true
	}
	option.Name = unescape(recode(name, name, chosenMark(), unescaping))
	return option
}

var mitigationLabel = text.Pattern(`(?i)(\\*)\*\*` + labelMitigation + `(?:[:：]\*\*|\*\*[:：])`)

func readRisks(section markdown.Lines) []Risk {
	var risks []Risk
	for _, item := range fieldsOf(section) {
		text := item.text()
		if item.label != labelRisk {
			text = item.whole()
		}
		risk, mitigation, found := cutUnescaped(text, mitigationLabel())
		if last := len(risks) - 1; found && risk == "" && item.lines[0].Marker == "-" && item.label == labelMitigation && last >= 0 && risks[last].Mitigation == "" {
			risks[last].Mitigation = unescape(mitigation)
			continue
		}
		risks = append(risks, Risk{unescape(risk), unescape(mitigation)})
	}
	return risks
}

func readVerification(items fields) (Verification, []Command) {
	v := Verification{Rollback: items.one(labelRollback)}
	var commands []Command
	for _, item := range items {
		if item.label == labelSetup && v.Setup == "" {
			if command, ok := item.command(); ok {
				v.Setup, commands = command.Text, append(commands, command)
			}
		}
	}
	criteria, _, runs := items.criteria()
	v.Criteria = criteria
	return v, append(commands, runs...)
}

// parseAction returns the last action that s names.
func parseAction(s string, otherwise Action) Action {
	action, last := otherwise, -1
	s = strings.ToLower(s)
	for _, a := range []Action{EditFile, CreateFile, DeleteFile} {
		if at := strings.LastIndex(s, string(a)); at > last {
			action, last = a, at
		}
	}
	return action
}
