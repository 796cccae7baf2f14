// Package check finds what is mechanically wrong with a plan, in any format,
// against a repository. An error is certain; whatever takes a guess is a
// warning. Each rule has a file of its own.
package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ralplan/internal/outline"
	"ralplan/internal/repo"
	"ralplan/internal/text"
)

// Rule is one thing that a plan must get right.
type Rule struct {
	Name string `json:"name"`
	Doc  string `json:"doc"`
	own  bool   // it holds only for ralplan's format
	run  func(*pass)
}

// Rules returns every rule, in the order of the manual.
func Rules() []Rule {
	return []Rule{
		noTasks, vagueGoal, noFileReference, noAcceptance, noErrorHandling, noVerification, dependencyCycle, unknownDependency,
		placeholder, bloat,
		missingFile, lineOutOfRange, movedCitation, wrongAnchor, unknownSymbol, unplannedCaller, missingTarget,
		structure, missingSection, count, options, invalidCommand, idleCommand, fileConflict,
	}
}

// Options are what a check knows besides the plan.
type Options struct {
	Previous string   // the version before this one, if any
	Off      []string // names of rules to skip
	Dir      string   // the plan's folder in the repository, from which its links start
}

// Severity is how sure a finding is.
type Severity string

// Only an error fails a check.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one fault, and how to mend it.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Line     int      `json:"line"`
	Message  string   `json:"message"`
	Excerpt  string   `json:"excerpt,omitempty"`
	Fix      string   `json:"fix,omitempty"`
}

// Task is a task as the checker read it.
type Task struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Line     int    `json:"line"`
	Subtasks []Task `json:"subtasks,omitempty"`
}

// Report is the result of a check, with its findings in the order of their lines.
type Report struct {
	Tasks    []Task    `json:"tasks"`
	Findings []Finding `json:"findings"`
}

// Errors returns the findings that fail the check.
func (r Report) Errors() []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Severity != Error })
}

// Plan runs the rules over a plan's whole text.
func Plan(ctx context.Context, r *repo.Repo, text string, o Options) (Report, error) {
	if err := KnownRules(o.Off); err != nil {
		return Report{}, err
	}
	p, err := newPass(ctx, r, norm.NFC.String(text), o)
	if err != nil {
		return Report{}, err
	}
	rules := Rules()
	// What an open fence swallows would otherwise be reported as missing, piece by piece.
	if _, open := p.openBlock(); open && !slices.Contains(o.Off, structure.Name) {
		rules = []Rule{structure}
	}
	for _, rule := range rules {
		if (p.Own != nil || !rule.own) && !slices.Contains(o.Off, rule.Name) {
			p.rule = rule.Name
			rule.run(p)
		}
	}
	slices.SortStableFunc(p.findings, func(a, b Finding) int { return a.Line - b.Line })
	return Report{tasksOf(p.Tasks), p.findings}, cmp.Or(p.err, ctx.Err())
}

// KnownRules refuses a name that is no rule's, so that a typo does not leave one switched on.
func KnownRules(wanted []string) error {
	var names []string
	for _, rule := range Rules() {
		names = append(names, rule.Name)
	}
	for _, name := range wanted {
		if slices.Contains(names, name) {
			continue
		}
		if nearest, ok := text.Nearest(name, names); ok {
			return fmt.Errorf("the setting check.off names no rule %q; did you mean %q?", name, nearest)
		}
		return fmt.Errorf("the setting check.off names no rule %q; the rules are %s", name, strings.Join(names, ", "))
	}
	return nil
}

func tasksOf(tasks []*outline.Task) []Task {
	all := make([]Task, len(tasks))
	for i, task := range tasks {
		all[i] = Task{task.ID, task.Title, task.Line, tasksOf(task.Subtasks)}
	}
	return all
}
