package execute

import (
	_ "embed"
	"fmt"
	"strings"

	"ralplan/internal/plan"
)

//go:embed worker.md
var duties string

// shared are the sections of the plan that every worker reads. They come before
// the task, so that a provider can cache them.
var shared = []string{"Before you approve", "Context", "Work Objectives", "Guardrails", "Risks", "Test Plan"}

// brief is all that a fresh worker is told.
func (t *task) brief() string {
	var b strings.Builder
	paragraph := func(format string, args ...any) {
		b.WriteString(strings.TrimSpace(fmt.Sprintf(format, args...)) + "\n\n")
	}
	paragraph("%s\n# The plan: %s", duties, t.plan.Draft.Title)
	body := plan.Body(t.text)
	for _, name := range shared {
		if section, found := plan.SectionText(body, name); found {
			paragraph("%s", section)
		}
	}
	for _, option := range t.plan.Draft.Options {
		if option.Chosen {
			paragraph("## The chosen approach\n\n%s. %s", option.Name, t.plan.Draft.WhyChosen)
		}
	}
	if notes := reviewersNotes(t.plan.Record); len(notes) > 0 {
		paragraph("## The reviewers' notes\n\n- %s", strings.Join(notes, "\n- "))
	}
	if commands := commandsOf(t.plan.Draft.Verification.Criteria); len(commands) > 0 {
		paragraph("## What must pass once all the tasks are done\n\n%s", fenced(strings.Join(commands, "\n")))
	}
	if others := t.otherTasks(); len(others) > 0 {
		paragraph("## The other tasks\n\n- %s", strings.Join(others, "\n- "))
	}
	section, _ := plan.SectionText(body, fmt.Sprintf("Task %d", t.ID))
	paragraph("# Your turn: worker, task %d\n\n%s", t.ID, section)

	if len(t.Landings) > 0 {
		paragraph("This task was done once, in commit %.7s, and has been edited since. Bring the code up to the text above.", t.Landings[0].commit)
	}
	if t.inherited || t.Attempts > 0 {
		paragraph("An earlier worker's changes for this task may be in the files; `git status` shows them. Keep what is right.")
	}
	if len(t.Conflicts) > 0 {
		paragraph("## A conflict to resolve\n\nAnother task has changed the same lines meanwhile. Keep what both need, and remove the conflict markers, in: %s.", listed(t.Conflicts))
	}
	for i, failure := range t.Failures {
		if i < len(t.Failures)-1 {
			failure.Output = ""
		} else if failure.Command != "" && failure.Output == "" {
			failure.Command += "\n\nIt printed nothing, so run its parts one by one to see why."
		}
		paragraph("## Failure %d of at most %d\n\n%s", i+1, maxFailures, failure)
	}
	return b.String()
}

// reviewersNotes are the findings that the plan's text does not already answer.
func reviewersNotes(r plan.Record) (notes []string) {
	for _, f := range r.Findings {
		if f.Stands() {
			notes = append(notes, fmt.Sprintf("%s (%s): %s", f.ID, f.Severity, f.Finding))
		}
	}
	return notes
}

// announce tells later workers of a task's commits.
func (t *task) announce() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.announced = t.changed()
}

// otherTasks says what is in the code already, and what is left to others.
func (t *task) otherTasks() (lines []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, other := range t.tasks {
		state, files := "to come", filesOf(other.planned)
		if other.announced != nil {
			state, files = "done", other.announced
		}
		if other != t {
			lines = append(lines, fmt.Sprintf("Task %d (%s), %s: %s", other.planned.ID, state, other.planned.Title, listed(files)))
		}
	}
	return lines
}
