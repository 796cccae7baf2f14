package outline

import (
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

	titles      *strings.Replacer // writes each task's title as its number
	arrowsPoint *int              // down the page if positive, and 0 before the first
}

func (o *Outline) readForeign() {
	o.Body = o.Lines.Body()
	promoteTypedHeadings(o.Body)
	o.Title = titleOf(o.Body)
	scopes := o.scopes()
	o.readTasks(scopes)
	r := foreignReader{o, scopes, o.Owners(), indexTasks(o.AllTasks()), titlesAsNumbers(o.Tasks), new(int)}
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
				r.label(i)
			}
		default:
		}
		r.order(i)
	}
	o.Commands = commandsOf(o.Body)
	r.inferCriteria()
	r.findProof()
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
	about := topicOf(line.Text)
	if about == asideTopic && words().Goal.in(fold(line.Text)) && words().Background.in(fold(line.Text)) {
		about = goalTopic // "Background and goal"
	}
	r.block(about, section, owner, r.scopes[i].topic)
}

func (r foreignReader) label(i int) {
	line := r.Body[i]
	label, value := labelOf(line)
	if label == "" || weight(label) > 6 {
		return
	}
	owner := r.owners[line.Number]
	if owner != nil && isDependsLabel(label) {
		for _, said := range statements(labelled(r.Body, i)) {
			if value == "" || said.Line == line.Number {
				r.depend(owner, said.Line, said.Text)
			}
		}
		return
	}
	// Any other label over nothing but tasks most likely says the same.
	if owner != nil && owner.Line != line.Number && topicOf(label) != asideTopic && !words().Leads.in(fold(label)) {
		if runs := runsIn(r.numbered(value), false); len(runs) == 1 && runs[0].start <= 1 && weight(value) <= 2*len(runs[0].tasks)+1 {
			r.guess(owner, line.Number, runs[0].tasks)
			return
		}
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
		n := rowNumbering(cells[0])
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
		case words().Outcome.in(fold(header[i])):
			task.Criteria, task.Inferred = append(task.Criteria, Statement{line.Number, cell}), true
		}
	}
}

func (r foreignReader) depend(task *Task, line int, value string) {
	listed, runsOn := leadingTasks(value)
	if letter := strings.TrimSpace(value); listed == nil && len(letter) == 1 && isLatin(letter[0]|0x20) {
		r.guess(task, line, []numbering{rowNumbering(letter)})
	} else if listed == nil {
		if runs := runsIn(r.numbered(value), false); len(runs) > 0 && runs[0].start <= 2 {
			r.guess(task, line, runs[0].tasks)
		}
	}
	for _, n := range r.index.expandRanges(listed) {
		if other := r.index.find(n, task); other != nil || r.index.lacks(n) {
			// A task seems to wait for itself where the heading of the next one was not recognised.
			task.DependsOn = append(task.DependsOn, Dependency{line, n.name, other, runsOn || other == task})
		}
	}
}
