// Package outline reads anyone's plan into the one shape that the checker's
// rules are written over. It goes by structure, and by the words in
// vocabulary.toml. In ralplan's own format nothing is guessed.
package outline

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"ralplan/internal/markdown"
	"ralplan/internal/plan"
)

// Outline is what a plan says, and where.
type Outline struct {
	Lines markdown.Lines // all of them
	Body  markdown.Lines // those that the plan's author wrote
	Own   *Own           // nil for a foreign plan

	Title    Statement
	Goals    []Statement
	Tasks    []*Task
	Criteria []Statement // given once for the whole plan
	Verified bool        // a section, a label or a task says how the result is proved
	Unread   bool        // a label in a task, or text after the last, may say so in unknown words
	Mentions []Mention
	Names    []Name
	Commands []plan.Command

	scopes func() []scope // of the lines of Body
}

// Own is what only a plan in ralplan's format has.
type Own struct {
	Header plan.Header
	Draft  plan.Draft
	Layout plan.Layout
	Edited bool // since it left the loop
}

// Statement is a piece of text and its line.
type Statement struct {
	Line int
	Text string
}

// Task is a numbered piece of work, whatever its plan calls it.
type Task struct {
	ID        string // as "2", "1.3", "M0" or "T001"
	Name      string // as "Phase 2"
	Title     string
	Line      int
	Lines     markdown.Lines
	DependsOn []Dependency
	Criteria  []Statement // its own, not its subtasks'
	Inferred  bool        // it or its criteria were told by place or wording, not by a number or a known label
	Parent    *Task
	Subtasks  []*Task

	unit string // the word before its number, folded
}

// Dependency is a task that another says it waits for.
type Dependency struct {
	Line int
	Name string
	Task *Task // nil if the plan has none by that name

	Guessed bool // its words can be read another way
}

// Each line takes memory, and each file a look at the disk, however short they are.
const (
	maxLines    = 100_000
	maxMentions = 100_000
)

// Read fails only for a newer format than it knows, and past its limits.
func Read(text string) (*Outline, error) {
	if max(strings.Count(text, "\n"), strings.Count(text, "\r")) > maxLines {
		return nil, fmt.Errorf("it has more than %d lines; split it", maxLines)
	}
	header, err := plan.ParseHeader(text)
	if err != nil && !errors.Is(err, plan.ErrForeign) {
		return nil, err
	}
	o := &Outline{Lines: plan.Lines(text)}
	o.scopes = sync.OnceValue(func() []scope { return scopesOf(o.Body) })
	if err == nil {
		o.readOwn(header)
		o.Own.Edited = plan.Edited(text)
	} else {
		o.readForeign()
	}
	if o.readMentions(); len(o.Mentions) > maxMentions {
		return nil, fmt.Errorf("it names files more than %d times; split it", maxMentions)
	}
	return o, nil
}

// AllTasks returns the tasks and their subtasks, in order.
func (o *Outline) AllTasks() []*Task {
	var all []*Task
	for _, task := range o.Tasks {
		all = append(append(all, task), task.Subtasks...)
	}
	return all
}

// Owners returns, by line number, the innermost task that holds the line.
func (o *Outline) Owners() []*Task {
	owners := make([]*Task, len(o.Lines)+1)
	for _, task := range o.AllTasks() {
		for _, line := range task.Lines {
			owners[line.Number] = task
		}
	}
	return owners
}
