package outline

import (
	"slices"

	"ralplan/internal/markdown"
)

// SpeaksOfTests reports whether any line mentions testing or verifying.
func SpeaksOfTests(lines markdown.Lines) bool {
	return slices.ContainsFunc(lines, func(line markdown.Line) bool {
		return line.Kind != markdown.Hidden && words().Verification.in(fold(line.Text))
	})
}

// SpeaksOfCreating reports whether text has any word for making or adding something.
func SpeaksOfCreating(text string) bool { return brings(plainWords(text)) }

func brings(text string) bool { return words().Create.in(text) || words().Add.in(text) }

// plainWords returns text folded, and without its code.
func plainWords(text string) string { return fold(markdown.WithoutCode(text)) }

// Unsettled returns the numbers of the lines that stand under open questions,
// future work and the like, and in our own format under any aside.
func (o *Outline) Unsettled() map[int]bool {
	return o.asidesThat(func(heading string) bool { return o.Own != nil || words().Unsettled.in(heading) })
}

// Background returns the numbers of the lines that say how things stand before the work.
func (o *Outline) Background() map[int]bool { return o.asidesThat(words().Background.in) }

func (o *Outline) asidesThat(is func(heading string) bool) map[int]bool {
	lines, sections := map[int]bool{}, map[int]bool{}
	for i, in := range o.scopes() {
		if line := o.Body[i]; in.topic == asideTopic && sections[in.section] {
			lines[line.Number] = true
		}
		if o.Body[i].Kind == markdown.Heading {
			sections[i] = is(fold(o.Body[i].Text))
		}
	}
	return lines
}
