package outline

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ralplan/internal/markdown"
	"ralplan/internal/plan"
)

// Verifies reports whether the task's own work is to test or verify.
func (t *Task) Verifies() bool {
	return words().Verification.in(fold(markdown.WithoutCode(t.Title)))
}

// Runs reports whether any of the lines holds a command.
func (o *Outline) Runs(lines ...markdown.Line) bool {
	return slices.ContainsFunc(lines, func(line markdown.Line) bool {
		_, found := slices.BinarySearchFunc(o.Commands, line.Number, func(c plan.Command, number int) int { return c.Line - number })
		return found
	})
}

// findProof looks for how the result is proved where no label says so: in a
// task that does more than write tests, and in what follows the last task.
func (r foreignReader) findProof() {
	for _, task := range r.AllTasks() {
		if task.Verifies() && (r.Runs(task.Lines...) || !namesFile(task.Lines) || len(task.Subtasks) > 0) {
			r.Verified = true
		}
	}
	end := len(r.owners) - 1
	for end > 0 && r.owners[end] == nil {
		end--
	}
	for i, line := range r.Body {
		about := r.scopes[i].topic
		if line.Number <= end || about == asideTopic {
			continue
		}
		unread := line.Prose() && line.Kind != markdown.Heading && about != criteriaTopic
		observes := unread && end > 0 && !statesHandling(line) && (words().Observe.in(plainWords(line.Text)) || SpeaksOfTests(r.Body[i:i+1]) && !namesFile(r.Body[i:i+1]))
		r.Unread, r.Verified = r.Unread || unread, r.Verified || observes || r.Runs(line)
	}
	if end > 0 && r.closesWithProof(r.owners[end]) {
		r.Verified = true
	}
}

// closesWithProof reports whether the last task's last paragraph runs something, and so is the plan's.
func (r foreignReader) closesWithProof(last *Task) bool {
	lines := last.Lines
	for len(lines) > 0 && lines[len(lines)-1].Kind == markdown.Blank {
		lines = lines[:len(lines)-1]
	}
	for i := len(lines) - 1; i > 1; i-- {
		if lines[i-1].Kind == markdown.Blank && lines[i].Kind == markdown.Text && lines[i].Level == 0 {
			own := slices.ContainsFunc(last.Criteria, func(s Statement) bool { return s.Line >= lines[i].Number })
			return !own && r.Runs(lines[i:]...)
		}
	}
	return false
}

// inferCriteria gives criteria to the tasks that have them in a sentence, or under a label of the plan's own.
func (r foreignReader) inferCriteria() {
	tasks := r.AllTasks()
	own := ""
	if !slices.ContainsFunc(tasks, func(t *Task) bool { return len(t.Criteria) > 0 }) {
		own = closingOpener(r.Tasks)
	}
	for _, task := range tasks {
		if len(task.Criteria) > 0 {
			continue
		}
		for i, line := range task.Lines {
			label, _ := labelOf(line)
			switch label = fold(label); {
			case r.owners[line.Number] != task || !line.Prose():
			case i > 0 && label != "" && (label == own || weight(label) <= 3 && words().Outcome.in(label)):
				task.Criteria = append(task.Criteria, statements(labelled(task.Lines, i))...)
			case own != "" && openerOf(line) == own:
				task.Criteria = append(task.Criteria, Statement{line.Number, line.Text})
			default:
				for _, sentence := range sentences(line.Text) {
					if words().Finished.in(plainWords(sentence)) {
						task.Criteria = append(task.Criteria, Statement{line.Number, sentence})
					}
				}
			}
		}
		task.Inferred = task.Inferred || len(task.Criteria) > 0
	}
}

// closingOpener returns how most tasks open their last line, after saying what they do.
func closingOpener(tasks []*Task) string {
	counts := map[string]int{}
	for _, task := range tasks {
		for _, line := range slices.Backward(task.Lines[1:]) {
			label, value := labelOf(line)
			if label = fold(label); !line.Prose() || isDependsLabel(label) || labelsFailure(line) {
				continue
			}
			// Files, an owner or an estimate take a word or two.
			intent, _ := verbOf(label)
			if label == "" || intent == Unsaid && mayBeCriteria(label) &&
				weight(value) > 2 && (weight(markdown.WithoutCode(value)) > 2 || !namesFile(markdown.Lines{line})) {
				counts[openerOf(line)]++
			}
			break
		}
	}
	for opener, count := range counts {
		if count > 1 && 2*count >= len(tasks) && opener != "" && 2*count > len(tasks)-counts[""] {
			return opener
		}
	}
	return ""
}

func mayBeCriteria(label string) bool {
	about := topicOf(label)
	return about != asideTopic && (weight(label) > 2 || about != workTopic && about != tasksTopic && !words().Remark.in(label))
}

// openerOf returns a line's label, or else the symbol or the three words that it starts with.
func openerOf(line markdown.Line) string {
	if label, _ := labelOf(line); label != "" {
		return fold(label)
	}
	fields := strings.Fields(fold(line.Text[:min(len(line.Text), maxTitle)]))
	switch first, _ := utf8.DecodeRuneInString(line.Text); {
	case first > unicode.MaxASCII && unicode.IsSymbol(first):
		return string(first)
	case len(fields) > 3 && unicode.IsLetter(first):
		return strings.Join(fields[:3], " ")
	}
	return ""
}
