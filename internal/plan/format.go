package plan

import (
	"slices"
	"strings"

	"ralplan/internal/markdown"
)

// The headings of format 1.
const (
	HeadingApprove      = "Before you approve"
	HeadingContext      = "Context"
	HeadingObjectives   = "Work Objectives"
	HeadingDeliberation = "RALPLAN-DR"
	HeadingPrinciples   = "Principles"
	HeadingDrivers      = "Decision Drivers"
	HeadingOptions      = "Options"
	HeadingGuardrails   = "Guardrails"
	HeadingMustHave     = "Must Have"
	HeadingMustNotHave  = "Must NOT Have"
	HeadingTasks        = "Tasks"
	HeadingRisks        = "Risks"
	HeadingPreMortem    = "Pre-mortem"
	HeadingTestPlan     = "Test Plan"
	HeadingVerification = "Verification"
	HeadingReview       = "Review"
	HeadingADR          = "ADR"
)

type heading struct {
	level int
	name  string
}

// headings is the order of a plan.
var headings = []heading{
	{2, HeadingApprove}, {2, HeadingContext}, {2, HeadingObjectives},
	{2, HeadingDeliberation}, {3, HeadingPrinciples}, {3, HeadingDrivers}, {3, HeadingOptions},
	{2, HeadingGuardrails}, {3, HeadingMustHave}, {3, HeadingMustNotHave},
	{2, HeadingTasks}, {2, HeadingRisks}, {2, HeadingPreMortem}, {2, HeadingTestPlan},
	{2, HeadingVerification}, {2, HeadingReview}, {2, HeadingADR},
}

// The labels of format 1, each written in bold at the start of a list item.
const (
	labelStillOpen     = "Still open"
	labelBreaks        = "Breaks"
	labelIrreversible  = "Cannot be undone"
	labelYourDecision  = "Your decision"
	labelPro           = "Pro"
	labelCon           = "Con"
	labelInvalid       = "Invalid because"
	labelFiles         = "Files"
	labelDependsOn     = "Depends on"
	labelOnError       = "On error"
	labelDoneWhen      = "Done when"
	labelRun           = "Run"
	labelRisk          = "Risk"
	labelMitigation    = "Mitigation"
	labelUnit          = "Unit"
	labelIntegration   = "Integration"
	labelEndToEnd      = "End to end"
	labelObservability = "Observability"
	labelSetup         = "Setup"
	labelRollback      = "Rollback"
	labelObjection     = "Strongest objection"
	labelTension       = "Tension"
	labelSynthesis     = "Synthesis"
	labelRoles         = "Roles"
	labelDecision      = "Decision"
	labelDrivers       = "Drivers"
	labelAlternatives  = "Alternatives considered"
	labelWhyChosen     = "Why chosen"
	labelConsequences  = "Consequences"
	labelFollowUps     = "Follow-ups"
)

var labels = []string{
	labelStillOpen, labelBreaks, labelIrreversible, labelYourDecision, labelPro, labelCon, labelInvalid,
	labelFiles, labelDependsOn, labelOnError, labelDoneWhen, labelRun, labelRisk, labelMitigation,
	labelUnit, labelIntegration, labelEndToEnd, labelObservability, labelSetup, labelRollback,
	labelObjection, labelTension, labelSynthesis, labelRoles,
	labelDecision, labelDrivers, labelAlternatives, labelWhyChosen, labelConsequences, labelFollowUps,
}

// labelOf returns the label that opens a list item, as the format spells it,
// and the text after it. Any other line has no label.
func labelOf(line markdown.Line) (label, value string) {
	if line.Kind != markdown.Item {
		return "", line.Text
	}
	text, _ := markdown.CutCheckbox(line.Text)
	if written, value, found := markdown.CutBold(text); found {
		for _, label := range labels {
			if strings.EqualFold(written, label) {
				return label, value
			}
		}
	}
	return "", line.Text
}

// Find returns the first section with one of the format's headings, the heading included.
func Find(lines markdown.Lines, name string) markdown.Lines {
	for i, line := range lines {
		if isHeading(line, name) {
			return lines.Under(i)
		}
	}
	return nil
}

func isHeading(line markdown.Line, name string) bool {
	return line.Kind == markdown.Heading && line.Level > 1 && strings.EqualFold(strings.TrimRight(line.Text, ":： #"), name)
}

// IsHeading reports whether text is one of the format's headings.
func IsHeading(text string) bool {
	return slices.ContainsFunc(headings, func(h heading) bool { return strings.EqualFold(h.name, text) })
}
