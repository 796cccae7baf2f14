package outline

import (
	"slices"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/plan"
	"ralplan/internal/text"
)

// Mention is a place where a plan names a file.
type Mention struct {
	plan.Reference
	Row     int // the plan's line; Line is the file's
	Task    *Task
	Intent  Intent
	Listed  bool   // under Files, in our own format
	Beside  string // a symbol named next to a cited line
	Near    string // the same, with other words between
	Guessed bool   // its line is given elsewhere in the text, and may be another file's
	Hint    Hint
	Adds    bool // its line makes or adds something
}

// Name is a place where a plan names a symbol.
type Name struct {
	Name   string
	Row    int
	Task   *Task
	Intent Intent
	Hint   Hint
}

var symbolShape = text.Pattern(`^(?:(?:func|fn|def|class|type|function|struct) )?((?:[A-Za-z_$][\w$]*(?:\.|::|#))*[A-Za-z_$][\w$]*)(\(.*\).*)?$`)

// SymbolOf returns the name in code such as "Charge", "pay.Charge" or
// "Charge(order) error", or "" if the code is no name.
func SymbolOf(code string) string {
	if len(code) > 200 {
		return ""
	}
	match := symbolShape().FindStringSubmatch(code)
	if match == nil {
		return ""
	}
	return match[1][strings.LastIndexAny(match[1], ".:#")+1:]
}

// object is a file or a symbol in a line.
type object struct {
	at        plan.Range
	reference *plan.Reference
	symbol    string
}

func (o *Outline) readMentions() {
	owners, declared, above := o.Owners(), o.declared(), &context{}
	for _, line := range o.Body {
		above.enter(line)
		references := plan.References(line)
		task := owners[line.Number]
		if files, ok := declared[line.Number]; ok {
			o.listFiles(line, task, files, references)
			continue
		}
		objects := objectsOf(line, references)
		if o.Own == nil {
			objects = withBareNames(line, objects)
		}
		first, adds := len(o.Mentions), len(references) > 0 && SpeaksOfCreating(line.Text)
		intents := above.intents(line, objects)
		for i, intent := range intents {
			hint := hintOf(line.Raw, objects, i)
			renamed := i > 0 && intents[i-1] == Deletes && weight(gap(line.Raw, objects, i)) <= 2
			if o.Own == nil && intent == Creates && hint == Within && !renamed {
				intent = Unsaid
			}
			if r := objects[i].reference; r != nil {
				mention := Mention{Reference: *r, Row: line.Number, Task: task, Intent: intent, Beside: beside(line.Raw, objects, i), Hint: hint, Adds: adds}
				if r.Line > 0 && o.Own == nil {
					mention.Near = near(line.Raw, objects, r.At)
				}
				// "Add `a.go:41`" adds to a file; "Create `a.go:1-50`" gives a new one's length.
				if intent == Creates && r.Line > 0 && (r.Line > 1 || r.To == 0) {
					mention.Intent = Edits
				}
				o.Mentions = append(o.Mentions, mention)
			}
			if symbol := objects[i].symbol; symbol != "" {
				o.Names = append(o.Names, Name{symbol, line.Number, task, intent, hint})
			}
		}
		if o.Own == nil {
			o.readStrayLines(line, task, objects, first)
		}
	}
}

// listFiles takes a Files line as the executor reads it. Its references only add their places.
func (o *Outline) listFiles(line markdown.Line, task *Task, files []plan.File, references []plan.Reference) {
	intents := map[plan.Action]Intent{plan.EditFile: Edits, plan.CreateFile: Creates, plan.DeleteFile: Deletes}
	byPlace := map[string][]plan.Reference{}
	for _, r := range references {
		byPlace[r.Place()] = append(byPlace[r.Place()], r)
	}
	for _, file := range files {
		mention := Mention{Row: line.Number, Task: task, Intent: intents[file.Action], Listed: true}
		if same := byPlace[file.Place()]; len(same) > 0 {
			mention.Reference, byPlace[file.Place()] = same[0], same[1:]
		}
		mention.Citation, mention.Quoted = file.Citation, true
		o.Mentions = append(o.Mentions, mention)
	}
}

// objectsOf adds to a line's references the code that names a symbol. Code
// such as `pay.Charge` has the shape of both.
func objectsOf(line markdown.Line, references []plan.Reference) []object {
	if !line.Prose() {
		return nil
	}
	var objects []object
	next := 0
	takeUpTo := func(offset int) {
		for ; next < len(references) && references[next].At.Start <= offset; next++ {
			objects = append(objects, object{at: references[next].At, reference: &references[next]})
		}
	}
	for _, span := range markdown.Spans(line.Raw) {
		takeUpTo(span.Start)
		if last := len(objects) - 1; last >= 0 && objects[last].at.End > span.Start {
			if symbol := SymbolOf(span.Text); objects[last].at.Start == span.Start && isCompound(symbol) {
				objects[last].symbol = symbol
			}
			continue
		}
		symbol := SymbolOf(span.Text)
		if !isCompound(symbol) && !strings.Contains(span.Text, "(") {
			symbol = ""
		}
		objects = append(objects, object{at: plan.Range{Start: span.Start, End: span.End}, symbol: symbol})
	}
	takeUpTo(len(line.Raw))
	return objects
}

// bareName matches what can only be a name in code: parseSpec, parse_spec and Parse().
var bareName = text.Pattern(`\b(?:[a-z]{2,}(?:[A-Z][a-z]+)+|_?[a-z]+(?:_[a-z]+)+|(?:[A-Z][a-z]+){3,})\b|\b[A-Za-z]\w+\(\)`)

// withBareNames adds the names that are written without backticks.
func withBareNames(line markdown.Line, objects []object) []object {
	if !line.Prose() || !hasJoinedWords(line.Raw) {
		return objects
	}
	text := []byte(" " + line.Raw + " ")
	for _, o := range objects {
		copy(text[1+o.at.Start:], strings.Repeat(" ", o.at.End-o.at.Start))
	}
	if !hasJoinedWords(string(text)) {
		return objects
	}
	for _, at := range bareName().FindAllIndex(text, -1) {
		if !strings.ContainsRune("/-=@#?&[", rune(text[at[0]-1])) && !strings.ContainsRune("/-=", rune(text[at[1]])) {
			objects = append(objects, object{at: plan.Range{Start: at[0] - 1, End: at[1] - 1}, symbol: strings.TrimSuffix(string(text[at[0]:at[1]]), "()")})
		}
	}
	slices.SortStableFunc(objects, func(a, b object) int { return a.at.Start - b.at.Start })
	return objects
}

// hasJoinedWords spares most lines a regular expression.
func hasJoinedWords(text string) bool {
	for i := 1; i < len(text); i++ {
		if c := text[i]; isLatin(text[i-1]) && (c == '_' || c == '(' || 'A' <= c && c <= 'Z') {
			return true
		}
	}
	return false
}

// isCompound tells a name in code from a plain word, a flag's value or a file's extension.
func isCompound(symbol string) bool {
	return strings.Contains(strings.Trim(symbol, "_"), "_") || symbol != strings.ToLower(symbol) && symbol != strings.ToUpper(symbol)
}

// beside returns the symbol that stands next to objects[i], with only linking words between.
func beside(line string, objects []object, i int) string {
	// In "`A`, `B` at `a.go:1`, `b.go:2`" the neighbours are not the pair.
	listed := func(j int) bool {
		return j > 0 && j < len(objects) && strings.Trim(gap(line, objects, j), " ,、/") == "" &&
			(objects[j-1].symbol == "") == (objects[j].symbol == "")
	}
	for _, j := range []int{i - 1, i + 1} {
		if j < 0 || j == len(objects) || objects[j].symbol == "" || listed(min(i, j)) && listed(max(i, j)+1) ||
			strings.Contains(gap(line, objects, max(i, j)), "|") && (listed(min(i, j)) || listed(max(i, j)+1)) {
			continue
		}
		between := gap(line, objects, max(i, j))
		if len(between) < 24 && !strings.ContainsAny(between, ",;.、。，+/→") && !words().Joiner.in(between) && onlyLinks(between) {
			return objects[j].symbol
		}
	}
	return ""
}

// gap returns the folded text before objects[i], back to the object before it.
func gap(line string, objects []object, i int) string {
	start, end := 0, len(line)
	if i > 0 {
		start = objects[i-1].at.End
	}
	if i < len(objects) {
		end = objects[i].at.Start
	}
	return fold(line[min(start, end):end])
}

func namesFile(lines markdown.Lines) bool {
	return slices.ContainsFunc(lines, func(line markdown.Line) bool { return len(plan.References(line)) > 0 })
}
