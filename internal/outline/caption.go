package outline

import (
	"strings"

	"ralplan/internal/markdown"
)

// context is what the lines above say of the files in a list or a table, as in "Files to modify".
type context struct {
	heading, label Intent
	items          []Intent // of the enclosing items, outermost first
}

func (c *context) enter(line markdown.Line) {
	switch line.Kind {
	case markdown.Heading:
		*c = context{heading: captionIntent(line.Text)}
	case markdown.Text:
		if line.Level == 0 {
			c.label, c.heading = captionIntent(line.Text), Unsaid
		}
	case markdown.Item:
		c.items = append(c.items[:min(len(c.items), line.Level-1)], captionIntent(line.Text))
	default:
	}
}

// captionIntent reads a few words that stand over a list of files.
func captionIntent(text string) Intent {
	if len(text) > 80 || strings.Contains(text, "`") {
		return Unsaid
	}
	text = fold(text)
	if words().Create.in(text) && weight(text) <= 5 {
		return Creates
	}
	if intent, rest := verbOf(text); onlyLinks(strings.Trim(rest, "0123456789.# ")) && !words().Touch.in(text) && !words().Negation.in(text) {
		return intent
	}
	return Unsaid
}

func (c *context) inherited(line markdown.Line) Intent {
	for i := min(len(c.items), line.Level-1) - 1; i >= 0 && line.Kind == markdown.Item; i-- {
		if c.items[i] != Unsaid {
			return c.items[i]
		}
	}
	if line.Kind != markdown.Item && line.Kind != markdown.Row {
		return Unsaid
	}
	return max(c.label, c.heading)
}

// cellIntent reads a cell that holds nothing but a verb.
func cellIntent(row string) Intent {
	for _, cell := range markdown.Cells(row) {
		if intent, rest := verbOf(fold(markdown.WithoutCode(cell))); intent != Unsaid && (onlyLinks(rest) || intent == Creates && weight(rest) <= 2) {
			return intent
		}
	}
	return Unsaid
}
