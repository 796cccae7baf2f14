package outline

import (
	"slices"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/text"
)

// Vagueness is how little a statement commits to.
type Vagueness int

// The degrees of vagueness.
const (
	Concrete   Vagueness = iota
	Loose                // a short wish or a quality, which only a goal should not be
	Wordy                // a wish about a quality, among other words
	Unmeasured           // "improve the performance of checkout"
	Empty                // "improve performance", "it works well"
)

// Vagueness judges a goal, a title or a criterion.
func (s Statement) Vagueness() Vagueness {
	v, text := words(), plainWords(s.Text)
	wishes, qualities := v.Wish.count(text), v.Quality.count(text)
	if wishes+qualities == 0 || isCaption(text) || figure().MatchString(text) {
		return Concrete
	}
	rest := weight(v.Filler.strip(v.Wish.strip(v.Quality.strip(text))))
	switch plain := !s.Measured(); {
	case plain && wishes > 0 && rest == 0:
		return Empty
	case plain && wishes > 0 && qualities > 0 && rest <= 3 && !brings(text): // "add more security headers" names a thing
		return Unmeasured
	case wishes > 0 && qualities > 0 && (plain && rest <= 12 || rest <= 3), qualities > 1 && rest <= 6*qualities:
		return Wordy
	case plain && rest <= 6, wishes > 0 && rest <= 8 && v.Measure.count(text) < 2 && !strings.Contains(s.Text, "`"), wishes > 0 && rest <= 14 && (qualities > 0 || plain && v.Wanting.in(text)), rest <= 2:
		return Loose
	}
	return Concrete
}

// figure matches a number that is no part of a name such as "S3" or "HTTP/2".
var figure = text.Pattern(`(?:^|[^a-z\d/])\d`)

// isCaption reports whether text only introduces what follows it.
func isCaption(text string) bool { return strings.HasSuffix(strings.TrimRight(text, "* "), ":") }

// Measured reports whether the statement holds a figure, a name in code or a condition.
func (s Statement) Measured() bool {
	text := fold(s.Text)
	return strings.ContainsAny(text, "0123456789`") || words().Measure.in(text)
}

// Wants reports whether the statement says that something is wanted.
func (s Statement) Wants() bool { return words().Wanting.in(plainWords(s.Text)) }

// Quantified reports whether the statement holds a figure.
func (s Statement) Quantified() bool { return figure().MatchString(plainWords(s.Text)) }

// Conclusion returns the last sentence, where a paragraph that opens with a complaint says what is wanted.
func (s Statement) Conclusion() Statement {
	parts := slices.DeleteFunc(sentences(s.Text), func(part string) bool { return weight(part) == 0 })
	if len(parts) > 0 {
		s.Text = strings.TrimSpace(parts[len(parts)-1])
	}
	return s
}

// Opening returns the paragraphs before the first task, which hold the goal if no label does.
func (o *Outline) Opening() []Statement {
	var all []Statement
	background := o.Background()
	for i, in := range o.scopes() {
		line := o.Body[i]
		if len(o.Tasks) > 0 && line.Number >= o.Tasks[0].Line {
			break
		}
		aside := in.topic == asideTopic && !background[line.Number]
		if line.Kind != markdown.Text && line.Kind != markdown.Item || aside {
			continue
		}
		if last := len(all) - 1; line.Kind == markdown.Text && last >= 0 && all[last].Line == line.Number-1 && o.Body[i-1].Kind == markdown.Text {
			all[last].Text += " " + line.Text
		} else {
			all = append(all, Statement{line.Number, line.Text})
		}
	}
	return all
}
