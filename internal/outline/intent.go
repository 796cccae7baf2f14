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

// verbOf returns the intent of the verb in text, and the text without it.
func verbOf(text string) (Intent, string) {
	v := words()
	for _, verb := range []struct {
		terms  terms
		intent Intent
	}{{v.Create, Creates}, {v.Add, Creates}, {v.Remove, Deletes}, {v.Move, Deletes}, {v.Edit, Edits}, {v.Use, Uses}} {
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
		case i > 0 && (moved && weight(whole) <= 2 || strings.TrimSpace(whole) == "into" || strings.Contains(whole, "→") || strings.Contains(whole, "->")):
			intent = Creates
		case intent != Unsaid:
		case i > 0 && weight(words().Joiner.strip(whole)) == 0 && !strings.ContainsAny(whole, "(:;|—–-"):
			intent = intents[i-1]
		case editsInside(line.Raw, objects, i):
			intent = Edits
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

// editsInside reads "update the retry in …" and "…의 재시도를 수정한다", across at most one symbol.
func editsInside(line string, objects []object, i int) bool {
	v := words()
	edits := func(clause string) bool {
		intent, rest := verbOf(clause)
		return intent == Edits && weight(rest) <= 6 && !v.Negation.in(clause)
	}
	before, after := gap(line, objects, i), strings.TrimSpace(gap(line, objects, i+1))
	if fields := strings.Fields(before); len(fields) > 0 && v.Inside.is(fields[len(fields)-1]) {
		if len(fields) == 1 && i > 0 && objects[i-1].reference == nil {
			before = gap(line, objects, i-1)
		}
		// Only an instruction opens with its verb.
		clause := strings.TrimLeftFunc(before[strings.LastIndexAny(before, ".;:|]")+1:], isSign)
		return v.Edit.prefix(clause) > 0 && edits(clause)
	}
	if after == "" || isLatin(after[0]) || v.Inside.prefix(after) == 0 {
		return false
	}
	if v.Inside.is(after) && i+1 < len(objects) && objects[i+1].reference == nil {
		after = gap(line, objects, i+2)
	}
	return edits(firstClause(after))
}

// verbBefore reads "modify the file …" and "新建 …".
func verbBefore(text string) Intent {
	text = text[max(0, len(text)-80):]
	for rest := text; rest != ""; {
		intent, without := verbOf(rest)
		if intent == Unsaid {
			break
		}
		if end := strings.TrimSpace(rest); words().Move.in(rest) && (strings.HasSuffix(end, "to") || strings.HasSuffix(end, "到")) {
			return Creates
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
	direct := v.Create.prefix(opening)+v.Add.prefix(opening)+v.Edit.prefix(opening)+v.Remove.prefix(opening)+v.Use.prefix(opening) > 0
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
