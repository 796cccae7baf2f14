package outline

import (
	"slices"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/plan"
)

// foreignReader fills an outline from headings, labels and table columns.
type foreignReader struct {
	*Outline
	scopes []scope
	owners []*Task
	index  taskIndex
}

func (o *Outline) readForeign() {
	o.Body = o.Lines.Body()
	o.Title = titleOf(o.Body)
	scopes := scopesOf(o.Body)
	o.readTasks(scopes)
	r := foreignReader{o, scopes, o.Owners(), indexTasks(o.AllTasks())}
	o.Verified = slices.ContainsFunc(o.AllTasks(), (*Task).Verifies)
	var header []string
	for i, line := range o.Body {
		switch line.Kind {
		case markdown.Heading:
			r.heading(i)
		case markdown.Item, markdown.Text:
			r.label(i)
			r.inlineLabels(line)
		case markdown.Row:
			if i == 0 || o.Body[i-1].Kind != markdown.Row {
				header = markdown.Cells(line.Text)
			} else {
				r.row(line, header)
			}
		default:
		}
	}
	o.Commands = commandsOf(o.Body)
	r.afterTasks()
}

// afterTasks reads what follows the last task, where a plan says how it is proved under any heading that it likes.
func (r foreignReader) afterTasks() {
	end := len(r.owners) - 1
	for end > 0 && r.owners[end] == nil {
		end--
	}
	for i, line := range r.Body {
		if line.Number <= end || r.scopes[i].topic == asideTopic {
			continue
		}
		r.Unread = r.Unread || line.Prose() && line.Kind != markdown.Heading && r.scopes[i].topic != criteriaTopic
		_, runs := slices.BinarySearchFunc(r.Commands, line.Number, func(c plan.Command, number int) int { return c.Line - number })
		r.Verified = r.Verified || runs
	}
}

func (r foreignReader) heading(i int) {
	line := r.Body[i]
	owner := r.owners[line.Number]
	if line.Number == r.Title.Line && weight(line.Text) > 2 || owner != nil && owner.Line == line.Number {
		r.inlineLabels(line)
		return
	}
	section := r.Body.Under(i)
	// Criteria may stand in a section of their own, under each task's number.
	if n := numberingOf(line.Text); n.unit != "" {
		if task := r.index.find(n, nil); task != nil && r.scopes[i].topic == criteriaTopic {
			task.Criteria = append(task.Criteria, statements(section)...)
		}
		return
	}
	if said := statements(section); owner != nil && len(said) > 0 && isDependsLabel(line.Text) {
		r.depend(owner, said[0].Line, said[0].Text)
	}
	r.block(topicOf(line.Text), section, owner, r.scopes[i].topic)
}

func (r foreignReader) label(i int) {
	line := r.Body[i]
	label, value := labelOf(line)
	if label == "" || weight(label) > 6 {
		return
	}
	owner := r.owners[line.Number]
	if owner != nil && isDependsLabel(label) {
		r.depend(owner, line.Number, value)
		return
	}
	// "- [ ] Write tests: …" is work, not a label.
	if _, checkbox := markdown.CutCheckbox(line.Text); checkbox && weight(label) > 1 && topicOf(label) != criteriaTopic {
		return
	}
	// "Test: `a_test.go`" names a file, and proves nothing.
	files := len(plan.References(line)) > 0
	if files && weight(markdown.WithoutCode(value)) == 0 {
		return
	}
	if owner != nil && owner.Line != line.Number && !files && topicOf(label) == noTopic && !labelsFailure(line) {
		r.Unread = true
	}
	if owner == nil || owner.Line != line.Number || numberingOf(line.Text).unit == "" {
		r.block(topicOf(label), labelled(r.Body, i), owner, r.scopes[i].topic)
	}
}

// block takes in what a heading or label introduces.
func (r foreignReader) block(about topic, lines markdown.Lines, owner *Task, within topic) {
	if about != criteriaTopic && about != verificationTopic && about != goalTopic || owner == nil && within == asideTopic && lines[0].Kind != markdown.Heading {
		return
	}
	said := statements(lines)
	switch {
	case len(said) == 0:
	case about == goalTopic:
		if owner == nil && within != goalTopic {
			r.Goals = append(r.Goals, said...)
		}
	case owner != nil:
		owner.Criteria = append(owner.Criteria, said...)
		r.Verified = r.Verified || about == verificationTopic
	case about == verificationTopic:
		r.Verified = true
	case within != criteriaTopic && within != verificationTopic || lines[0].Kind == markdown.Heading && len(r.Criteria) == 0:
		r.Criteria = append(r.Criteria, said...)
	}
}

// inlineLabels reads "… (depends on T3)" and "… Acceptance: it passes" in the
// line that opens a task, and the latter anywhere in one.
func (r foreignReader) inlineLabels(line markdown.Line) {
	task := r.owners[line.Number]
	if task == nil {
		return
	}
	text := fold(line.Text)
	for _, terms := range []terms{words().Criteria, words().Verification} {
		if value, found := valueAfter(text, terms); found && len(task.Criteria) == 0 {
			task.Criteria = append(task.Criteria, Statement{line.Number, value})
		}
	}
	if task.Line != line.Number {
		return
	}
	if value, found := valueAfter(text, words().Depends); found {
		r.depend(task, line.Number, value)
	} else if start, end := words().Depends.find(text); start > 0 && (text[start-1] == '(' || text[start:end] == "depends on") {
		r.depend(task, line.Number, text[end:])
	}
}

// valueAfter returns what follows a label in the middle of a line.
func valueAfter(text string, label terms) (value string, found bool) {
	for offset := 0; ; {
		colon := strings.IndexByte(text[offset:], ':')
		if colon < 0 {
			return "", false
		}
		before := text[max(offset, offset+colon-40) : offset+colon]
		offset += colon + 1
		clause := strings.LastIndexAny(before, ".;,(—–-→。、|")
		if start, _ := label.find(before[clause+1:]); clause >= 0 && start >= 0 && weight(before[clause+1:]) <= 3 && !strings.Contains(before[clause+1:], "`") {
			value = strings.TrimLeft(text[offset:], "* ")
			return value, weight(value) > 0
		}
	}
}

// row reads the columns of a table whose first cell is, or names, a task.
func (r foreignReader) row(line markdown.Line, header []string) {
	cells := markdown.Cells(line.Text)
	if len(cells) == 0 {
		return
	}
	task := r.owners[line.Number]
	if task == nil || task.Line != line.Number {
		n := numberingOf(cells[0] + " ")
		if n.id == "" || n.unit == "" && (len(header) == 0 || !words().Unit.in(fold(header[0]))) {
			return
		}
		if task = r.index.find(n, nil); task == nil {
			return
		}
	}
	for i, cell := range cells[:min(len(cells), len(header))] {
		switch about := topicOf(header[i]); {
		case i == 0 || weight(cell) == 0:
		case isDependsLabel(header[i]):
			r.depend(task, line.Number, cell)
		case about == criteriaTopic || about == verificationTopic:
			task.Criteria = append(task.Criteria, Statement{line.Number, cell})
		}
	}
}

func (r foreignReader) depend(task *Task, line int, value string) {
	listed, runsOn := leadingTasks(value)
	for _, n := range r.index.expandRanges(listed) {
		// A long or dotted number that is no task may be an issue or a version.
		unknown := r.index.byID[n.id] == nil && (n.unit != "" && r.index.units[n.unit] || n.unit == "" && len(n.id) <= 2)
		if other := r.index.find(n, task); other != nil || unknown {
			// A task seems to wait for itself where the heading of the next one was not recognised.
			task.DependsOn = append(task.DependsOn, Dependency{line, n.name, other, runsOn || other == task})
		}
	}
}

// Verifies reports whether the task's own work is to test or verify.
func (t *Task) Verifies() bool {
	return words().Verification.in(fold(markdown.WithoutCode(t.Title)))
}

var checkRunner = lazy(`^(?:\$ )?(?:cd \S+ && )?(?:make|npm|pnpm|yarn|bun|go|cargo|pytest|tox|python3?|uv|npx|nix|mvn|gradle|bazel|just|rake|bundle|mix|deno|dotnet|swift|flutter|curl|\./\S+) \S`)

// commandsOf returns the lines and spans of code that start a build tool.
func commandsOf(body markdown.Lines) []plan.Command {
	var commands []plan.Command
	add := func(line markdown.Line, code string) {
		if checkRunner().MatchString(code) {
			commands = append(commands, plan.Command{Line: line.Number, Text: strings.TrimPrefix(code, "$ ")})
		}
	}
	shell := false
	for _, line := range body {
		switch {
		case line.Kind == markdown.Fence:
			_, language := markdown.CutFence(line.Text)
			shell = slices.Contains([]string{"", "sh", "bash", "shell", "zsh", "console"}, strings.ToLower(language))
		case line.Kind == markdown.Code && shell:
			add(line, line.Text)
		case line.Prose():
			for _, span := range markdown.Spans(line.Text) {
				add(line, span.Text)
			}
		}
	}
	return commands
}
