package outline

import (
	"strings"

	"ralplan/internal/markdown"
)

// Intent is what a plan says it does with a file or a symbol.
type Intent int

// The intents. What a plan hedges is Unsaid.
const (
	Unsaid Intent = iota
	Uses
	Edits
	Deletes
	Creates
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

// verbOf returns the intent of the verb in text, and the text without it.
func verbOf(text string) (Intent, string) {
	v := words()
	for _, verb := range []struct {
		terms  terms
		intent Intent
	}{{v.Create, Creates}, {v.Remove, Deletes}, {v.Move, Deletes}, {v.Edit, Edits}, {v.Use, Uses}} {
		if verb.terms.in(text) {
			return verb.intent, verb.terms.strip(text)
		}
	}
	return Unsaid, text
}

func onlyLinks(text string) bool { return weight(words().Link.strip(text)) == 0 }

// intents reads what a line does with each of its objects. Only a verb right
// beside an object counts as editing it; a hint is enough for creating it,
// since a false alarm costs more than a miss.
func (c *context) intents(line markdown.Line, objects []object) []Intent {
	intents := make([]Intent, len(objects))
	moved := false
	for i := range objects {
		whole, after := gap(line.Raw, objects, i), gap(line.Raw, objects, i+1)
		before := whole[strings.LastIndexAny(whole, ".;|。")+1:]
		intent := verbBefore(before)
		if marked := verbAfter(after); marked == Creates || intent == Unsaid {
			intent = marked
		}
		switch {
		case i > 0 && (moved && weight(whole) <= 2 || strings.Contains(whole, "→") || strings.Contains(whole, "->")):
			intent = Creates
		case intent != Unsaid:
		case i > 0 && weight(words().Joiner.strip(whole)) == 0 && !strings.ContainsAny(whole, "(:|—–-"):
			intent = intents[i-1]
		case i == 0 && line.Kind == markdown.Row && cellIntent(line.Text) != Unsaid:
			intent = cellIntent(line.Text)
		case i == 0 && onlyLinks(strings.TrimLeft(whole, "0123456789. -[x]")):
			intent = c.inherited(line)
		}
		if intent != Creates && (words().Negation.in(before) || words().Negation.in(firstClause(after))) {
			intent = Unsaid
		}
		intents[i], moved = intent, words().Move.in(before)
	}
	return intents
}

// verbBefore reads "modify the file …" and "新建 …".
func verbBefore(text string) Intent {
	text = text[max(0, len(text)-80):]
	for rest := text; rest != ""; {
		intent, without := verbOf(rest)
		if intent == Unsaid {
			break
		}
		// "Create a test in …" may make the file; "add a field to …" does not.
		if onlyLinks(without) || intent == Creates && weight(without) <= 4 && !strings.HasSuffix(strings.TrimSpace(without), " to") {
			return intent
		}
		next := strings.IndexAny(rest, " ,:")
		if next < 0 {
			break
		}
		rest = rest[next+1:]
	}
	return Unsaid
}

// verbAfter reads "… (new)", "…을 수정한다" and "…を変更".
func verbAfter(text string) Intent {
	clause := firstClause(text)
	intent, _ := verbOf(clause)
	bracketed := strings.HasPrefix(strings.TrimLeft(text, " *"), "(") || strings.HasPrefix(strings.TrimLeft(text, " *"), "[")
	opening := strings.TrimLeftFunc(words().Link.strip(clause), isSign)
	v := words()
	direct := v.Create.prefix(opening)+v.Edit.prefix(opening)+v.Remove.prefix(opening)+v.Use.prefix(opening) > 0
	switch {
	case intent == Unsaid:
	case intent == Creates && (bracketed || strings.HasPrefix(opening, "new")):
		return Creates
	case direct && (bracketed && weight(clause) == 1 || !isLatin(opening[0]) && !strings.ContainsAny(clause, ":—–-")):
		return intent
	}
	return Unsaid
}

func firstClause(text string) string {
	text = text[:min(len(text), 80)]
	if end := strings.IndexAny(text, ".,;)|。、"); end >= 0 {
		return text[:end]
	}
	return text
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
