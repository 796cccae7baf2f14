package outline

import (
	"slices"
	"strings"

	"ralplan/internal/markdown"
)

// Vagueness is how little a statement commits to.
type Vagueness int

// The degrees of vagueness.
const (
	Concrete   Vagueness = iota
	Wordy                // a wish about a quality, among other words
	Unmeasured           // "improve the performance of checkout"
	Empty                // "improve performance", "it works well"
)

// Vagueness judges a goal, a title or a criterion.
func (s Statement) Vagueness() Vagueness {
	v, text := words(), fold(s.Text)
	if !v.Wish.in(text) || s.Measured() || isCaption(text) {
		return Concrete
	}
	switch rest := weight(v.Filler.strip(v.Wish.strip(v.Quality.strip(text)))); {
	case rest == 0:
		return Empty
	case !v.Quality.in(text) || rest > 8:
		return Concrete
	case rest <= 3 && !v.Create.in(text): // "add more security headers" names a thing
		return Unmeasured
	}
	return Wordy
}

// isCaption reports whether text only introduces what follows it.
func isCaption(text string) bool { return strings.HasSuffix(strings.TrimRight(text, "* "), ":") }

// Measured reports whether the statement holds a figure, a name in code or a condition.
func (s Statement) Measured() bool {
	text := fold(s.Text)
	return strings.ContainsAny(text, "0123456789`") || words().Measure.in(text)
}

// Placeholder returns the words, such as TBD, with which a line puts something
// off, and whether they are all that it says.
func Placeholder(line markdown.Line) (found string, alone bool) {
	if !line.Prose() {
		return "", false
	}
	value := line.Text
	if label, rest := labelOf(line); words().Progress.in(fold(label)) {
		return "", false
	} else if label != "" && rest != "" {
		value = rest
	} else if line.Kind == markdown.Heading {
		value = numberingOf(value).title
	}
	value, _ = markdown.CutCheckbox(value)
	v := words()
	bare := strings.TrimFunc(fold(value), isSign)
	if !strings.Contains(value, "`") && (v.Placeholder.is(bare) || v.Blank.is(bare) && line.Kind != markdown.Heading && !isCaption(fold(value))) {
		return strings.ToUpper(bare), true
	}
	text := fold(markdown.WithoutCode(line.Text))
	for _, aside := range brackets().FindAllString(text, -1) {
		if inner := aside[1 : len(aside)-1]; v.Blank.is(inner) {
			return strings.ToUpper(inner), false
		}
	}
	start, end := v.Placeholder.find(text)
	if start < 0 || v.Negation.in(text[max(0, start-20):start]) || strings.HasSuffix(text[:start], `"`) {
		return "", false
	}
	return strings.ToUpper(text[start:end]), false
}

// HandlesFailure reports whether any line says what happens when something
// goes wrong. A name such as `errors.go` says nothing.
func HandlesFailure(lines markdown.Lines) bool {
	v := words()
	return slices.ContainsFunc(lines, func(line markdown.Line) bool {
		text := fold(markdown.WithoutCode(line.Text))
		if line.Kind == markdown.Hidden || !v.Failure.in(text) {
			return false
		}
		return line.Kind == markdown.Code || v.Handling.in(text) || labelsFailure(line)
	})
}

// LabelsFailure reports whether the task has a label such as "On error".
func (t *Task) LabelsFailure() bool { return slices.ContainsFunc(t.Lines[1:], labelsFailure) }

func labelsFailure(line markdown.Line) bool {
	label, _ := labelOf(line)
	return weight(label) <= 4 && words().Failure.in(fold(label))
}

// SpeaksOfTests reports whether any line mentions testing or verifying.
func SpeaksOfTests(lines markdown.Lines) bool {
	return slices.ContainsFunc(lines, func(line markdown.Line) bool {
		return line.Kind != markdown.Hidden && words().Verification.in(fold(line.Text))
	})
}

// SpeaksOfCreating reports whether text has any word for making something new.
func SpeaksOfCreating(text string) bool { return words().Create.in(fold(markdown.WithoutCode(text))) }

// Asides returns the numbers of the lines that stand under risks, open
// questions, future work and the like.
func (o *Outline) Asides() map[int]bool {
	asides := map[int]bool{}
	for i, in := range scopesOf(o.Body) {
		if in.topic == asideTopic {
			asides[o.Body[i].Number] = true
		}
	}
	return asides
}
