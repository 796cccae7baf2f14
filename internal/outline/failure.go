package outline

import (
	"maps"
	"slices"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/text"
)

// HandlesFailure reports whether the plan says what happens when something goes
// wrong. Its title, goal, background and tests speak of failure for other reasons.
func (o *Outline) HandlesFailure() bool {
	v, owners, background, start := words(), o.Owners(), o.Background(), 0
	if len(o.Tasks) > 0 {
		start = o.Tasks[0].Line
	}
	goals, criteria, theme := byLine(o.Goals), byLine(o.Criteria), v.Failure.in(fold(o.Title.Text))
	for _, task := range o.AllTasks() {
		maps.Copy(criteria, byLine(task.Criteria))
	}
	for i, in := range o.scopes() {
		line := o.Body[i]
		label, _ := labelOf(line)
		apart := owners[line.Number] == nil
		switch {
		case line.Kind == markdown.Heading:
			if labelsFailure(line) && apart && len(statements(o.Body.Under(i))) > 0 {
				return true
			}
		case goals[line.Number] != "" || apart && (background[line.Number] || v.Background.in(fold(label))):
			theme = theme || v.Failure.in(plainWords(line.Text))
		case apart && in.topic == verificationTopic && !labelsFailure(line):
		case line.Number < start && in.topic != asideTopic:
			if statesHandling(line) {
				return true
			}
		case statesHandling(line) || suggestsHandling(without(line, criteria[line.Number]), theme):
			return true
		}
	}
	return slices.ContainsFunc(o.Lines[:len(o.Lines)-len(o.Body)], statesHandling)
}

func byLine(all []Statement) map[int]string {
	texts := map[int]string{}
	for _, s := range all {
		texts[s.Line] = s.Text
	}
	return texts
}

// without takes a criterion out of its line, since "no header is sent when …" handles nothing.
func without(line markdown.Line, criterion string) markdown.Line {
	if criterion != "" {
		before, after, found := strings.Cut(fold(line.Text), fold(criterion))
		if line.Text = before + after; !found {
			line.Text = ""
		}
	}
	return line
}

// HandlesFailure reports whether the task says so itself.
func (t *Task) HandlesFailure() bool {
	return slices.ContainsFunc(t.Lines[1:], func(line markdown.Line) bool { return statesHandling(line) || suggestsHandling(line, true) })
}

// statesHandling goes by words, so a name such as `errors.go` says nothing.
func statesHandling(line markdown.Line) bool {
	v, text := words(), plainWords(line.Text)
	if line.Kind == markdown.Hidden || !v.Failure.in(text) {
		return false
	}
	if line.Kind == markdown.Code {
		return !checkRunner().MatchString(line.Text)
	}
	return labelsFailure(line) || slices.ContainsFunc(sentences(text), func(sentence string) bool {
		return v.Failure.in(sentence) && (v.Supposition.in(sentence) || v.Condition.in(sentence) || v.Reaction.in(sentence))
	})
}

// troubleShape matches ValueError, ErrClosed, EBUSY, 503, "unloadable" and "non-numeric".
var troubleShape = text.Pattern(`[a-z](?:Error|Exception)\b|\bErr[A-Z]|\bE[A-Z]{4,}\b|\b(?:4[0-2]|50)\d\b|\b[Uu]n[a-z]{3,}able\b|\b[Nn]on-[a-z]`)

// suggestsHandling takes milder words, and any word of failure in a plan whose theme is something else.
func suggestsHandling(line markdown.Line, theme bool) bool {
	v := words()
	text := plainWords(line.Text)
	if !line.Prose() {
		return false
	}
	if !theme && v.Failure.in(text) || (v.Reaction.in(text) || v.Supposition.in(text)) && troubleShape().MatchString(line.Text) {
		return true
	}
	return slices.ContainsFunc(sentences(text), func(sentence string) bool {
		supposes, reacts := v.Supposition.in(sentence), v.Reaction.in(sentence)
		return (supposes || reacts) && v.Trouble.in(sentence) || supposes && (reacts || v.Denial.in(sentence))
	})
}

// LabelsFailure reports whether the task has a label such as "On error".
func (t *Task) LabelsFailure() bool { return slices.ContainsFunc(t.Lines[1:], labelsFailure) }

func labelsFailure(line markdown.Line) bool {
	label, _ := labelOf(line)
	if line.Kind == markdown.Heading && line.Level > 1 && numberingOf(line.Text).unit == "" {
		label = line.Text
	}
	return weight(label) <= 4 && words().Failure.in(fold(label))
}
