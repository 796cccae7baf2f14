package plan

import (
	"regexp"
	"strings"

	"ralplan/internal/markdown"
)

// field is a list item, with or without a label, and all that is nested in it.
type field struct {
	label string
	lines markdown.Lines
}

type fields []field

// fieldsOf returns the outermost list items of a section.
func fieldsOf(section markdown.Lines) fields {
	var all fields
	for i := 0; i < len(section); i++ {
		if section[i].Kind == markdown.Item {
			label, _ := labelOf(section[i])
			item := field{label, section.Under(i)}
			all = append(all, item)
			i += len(item.lines) - 1
		}
	}
	return all
}

// text returns what follows the label, still escaped, with wrapped lines and
// nested items joined. Commands are not part of it.
func (f field) text() string {
	_, value := labelOf(f.lines[0])
	return f.join(value)
}

// whole is text with the label kept.
func (f field) whole() string { return f.join(f.lines[0].Text) }

func (f field) join(first string) string {
	parts := []string{first}
	for _, line := range f.lines[1:] {
		if label, _ := labelOf(line); line.Prose() && label != labelRun {
			parts = append(parts, line.Text)
		}
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// command returns the field's command: one code span with nothing beside it,
// and no character that could show as something other than it is.
func (f field) command() (Command, bool) {
	value := f.text()
	spans := markdown.Spans(value)
	if len(spans) != 1 || spans[0].Start != 0 || spans[0].End != len(value) || clean(value) != value {
		return Command{}, false
	}
	command := strings.TrimSpace(spans[0].Text)
	return Command{f.lines[0].Number, command}, command != ""
}

func (fs fields) all(label string) []string {
	var values []string
	for _, f := range fs {
		if f.label == label && f.text() != "" {
			values = append(values, unescape(f.text()))
		}
	}
	return values
}

func (fs fields) one(label string) string { return strings.Join(fs.all(label), " ") }

// criteria gives each Run to the criterion above it. A second Run repeats the criterion.
func (fs fields) criteria() (criteria []Criterion, lines []int, commands []Command) {
	run := func(f field) {
		command, ok := f.command()
		last := len(criteria) - 1
		if f.label != labelRun || !ok || last < 0 {
			return
		}
		if criteria[last].Run != "" {
			criteria, lines = append(criteria, criteria[last]), append(lines, lines[last])
		}
		criteria[len(criteria)-1].Run = command.Text
		commands = append(commands, command)
	}
	for _, f := range fs {
		if f.label != labelDoneWhen {
			run(f)
			continue
		}
		criteria, lines = append(criteria, Criterion{DoneWhen: unescape(f.text())}), append(lines, f.lines[0].Number)
		for _, nested := range fieldsOf(f.lines[1:]) {
			run(nested)
		}
	}
	return criteria, lines, commands
}

func listOf(section markdown.Lines) []string {
	var items []string
	for _, f := range fieldsOf(section) {
		if text := f.whole(); text != "" {
			items = append(items, unescape(text))
		}
	}
	return items
}

// cutUnescaped splits s around the first match of syntax that has no backslash before it.
func cutUnescaped(s string, syntax *regexp.Regexp) (before, after string, found bool) {
	for _, match := range syntax.FindAllStringSubmatchIndex(s, -1) {
		if match[2] == match[3] {
			return strings.TrimSpace(s[:match[0]]), strings.TrimSpace(s[match[1]:]), true
		}
	}
	return s, "", false
}
