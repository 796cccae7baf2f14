package check

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"ralplan/internal/outline"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
)

// pass is one check of one plan. What several rules need is worked out once.
type pass struct {
	*outline.Outline
	ctx      context.Context
	options  Options
	tree     *tree
	cited    func() []cited
	symbols  func() symbols
	rule     string
	findings []Finding
	reported map[string]bool
	err      error
}

func newPass(ctx context.Context, r *repo.Repo, text string, o Options) (*pass, error) {
	read, err := outline.Read(text)
	if err != nil {
		return nil, err
	}
	tree, err := newTree(r, o.Dir)
	if err != nil {
		return nil, err
	}
	p := &pass{Outline: read, ctx: ctx, options: o, tree: tree, findings: []Finding{}, reported: map[string]bool{}}
	p.cited, p.symbols = sync.OnceValue(p.resolveMentions), sync.OnceValue(p.findSymbols)
	return p, nil
}

const maxExcerpt = 160 // characters

func (p *pass) report(severity Severity, line int, message, fix string) {
	finding := Finding{Rule: p.rule, Severity: severity, Line: max(line, 1), Message: message, Fix: fix}
	if 0 < line && line <= len(p.Lines) {
		finding.Excerpt = shorten(p.Lines[line-1].Raw, maxExcerpt)
	}
	p.findings = append(p.findings, finding)
}

// first reports whether the current rule meets this cause for the first time.
func (p *pass) first(cause string) bool {
	key := p.rule + " " + cause
	seen := p.reported[key]
	p.reported[key] = true
	return !seen
}

// certainIf is the severity of a finding that is a guess unless the condition holds.
func certainIf(condition bool) Severity {
	if condition {
		return Error
	}
	return Warning
}

// headingLine returns where one of our format's sections starts, or else the title.
func (p *pass) headingLine(name string) int {
	if section := plan.Find(p.Body, name); section != nil {
		return section[0].Number
	}
	return p.Title.Line
}

// leaves returns the tasks that are not merely a heading over other headings.
func (p *pass) leaves() []*outline.Task {
	var leaves []*outline.Task
	for _, task := range p.Tasks {
		if len(task.Subtasks) > 0 && task.Subtasks[0].Lines[0].Kind == task.Lines[0].Kind {
			leaves = append(leaves, task.Subtasks...)
		} else {
			leaves = append(leaves, task)
		}
	}
	return leaves
}

func shorten(s string, limit int) string {
	s = strings.TrimSpace(s)
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	return string([]rune(s[:min(len(s), 4*limit)])[:limit]) + "…"
}

// some lists a few items, and counts the rest.
func some(items []string) string {
	const shown = 4
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown-1], ", "), len(items)-shown+1)
}

func taskNames(tasks []*outline.Task) string {
	names := make([]string, len(tasks))
	for i, task := range tasks {
		names[i] = task.Name
	}
	return some(names)
}
