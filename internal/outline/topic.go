package outline

import (
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/text"
)

// topic is what a heading or a label announces.
type topic int

const (
	noTopic topic = iota
	asideTopic
	criteriaTopic
	verificationTopic
	tasksTopic
	goalTopic
	workTopic
)

var brackets = text.Pattern(`\([^()]*\)|\[[^\[\]]*\]`)

// topicOf reads a heading or label. What it adds in brackets or after a dash is detail.
func topicOf(name string) topic {
	name = fold(markdown.WithoutCode(name))
	if strings.ContainsAny(name, "([") {
		name = brackets().ReplaceAllString(name, " ")
	}
	for _, detail := range []string{" with ", " — ", " - ", ":"} {
		if head, _, found := strings.Cut(name, detail); found && weight(strings.Trim(head, "0123456789. ")) > 0 {
			name = head
		}
	}
	if weight(name) > 8 {
		return noTopic
	}
	v := words()
	for i, terms := range []terms{v.Aside, v.Criteria, v.Verification, v.Tasks, v.Goal, v.Work} {
		if terms.in(name) {
			return asideTopic + topic(i)
		}
	}
	return noTopic
}

// labelOf splits "**Goal:** text", "Goal: text" or a row of two cells into the label and the text.
func labelOf(line markdown.Line) (label, value string) {
	if line.Kind == markdown.Row {
		if cells := markdown.Cells(line.Text); len(cells) == 2 && weight(cells[0]) <= 3 && weight(cells[1]) > 0 && !strings.Contains(cells[0], "`") {
			return strings.Trim(cells[0], "*_:： "), cells[1]
		}
	}
	if line.Kind != markdown.Item && line.Kind != markdown.Text {
		return "", ""
	}
	text, _ := markdown.CutCheckbox(strings.TrimLeft(line.Text, "> "))
	if label, value, found := strings.Cut(text, "】"); found && strings.HasPrefix(label, "【") {
		return strings.TrimPrefix(label, "【"), strings.TrimLeft(value, ":： ")
	}
	label, value, bold := markdown.CutBold(text)
	if bold && !strings.ContainsAny(label, ":：") {
		return label, value
	}
	colon := strings.IndexAny(text, ":：")
	if colon < 0 || colon > 60 || strings.Contains(text[:colon], "`") || weight(text[:colon]) > 5 {
		return "", ""
	}
	return strings.Trim(text[:colon], "*_ "), strings.TrimLeft(text[colon:], ":：*_ ")
}

// labelled returns the label's line at index i and the lines that it introduces.
func labelled(lines markdown.Lines, i int) markdown.Lines {
	head := lines[i]
	if head.Kind == markdown.Item {
		return lines.Under(i)
	}
	if head.Kind == markdown.Row {
		return lines[i : i+1]
	}
	_, value := labelOf(head)
	end, filled := i+1, value != ""
	for ; end < len(lines); end++ {
		line := lines[end]
		if line.Kind == markdown.Heading || line.Kind != markdown.Blank && line.Level < head.Level ||
			line.Kind == markdown.Item && line.Level == head.Level {
			break
		}
		if line.Kind == markdown.Text && line.Level == head.Level {
			if label, _ := labelOf(line); label != "" || filled && lines[end-1].Kind == markdown.Blank {
				break
			}
		}
		filled = filled || line.Kind != markdown.Blank
	}
	return lines[i:end]
}

// statements returns what a heading or label introduces: each outer item, row,
// paragraph and line of code.
func statements(block markdown.Lines) []Statement {
	if len(block) == 0 {
		return nil
	}
	var all []Statement
	var parts []string
	add := func(line markdown.Line, text string, continues bool) {
		if !continues || len(all) == 0 {
			all, parts = append(all, Statement{Line: line.Number}), nil
		}
		if len(parts) < maxStatementLines {
			parts = append(parts, text)
			all[len(all)-1].Text = strings.Join(parts, " ")
		}
	}
	outer := 1
	if block[0].Kind != markdown.Heading {
		outer += block[0].Level
		if _, value := labelOf(block[0]); value != "" {
			add(block[0], value, false)
		}
	}
	for i, line := range block[1:] {
		text, _ := markdown.CutCheckbox(line.Text)
		switch line.Kind {
		case markdown.Item:
			add(line, text, line.Level > outer)
		case markdown.Text:
			add(line, text, block[i].Kind == markdown.Text || block[i].Kind == markdown.Item)
		case markdown.Row:
			add(line, text, false)
		case markdown.Code:
			add(line, quoted(text), block[i].Kind == markdown.Code)
		default:
		}
	}
	return all
}

// maxStatementLines is as much of a statement as any rule needs.
const maxStatementLines = 12

func titleOf(body markdown.Lines) Statement {
	for _, line := range body {
		if line.Kind == markdown.Heading && line.Level == 1 {
			return Statement{line.Number, line.Text}
		}
	}
	if len(body) == 0 {
		return Statement{Line: 1}
	}
	return Statement{Line: body[0].Number}
}

// scope is where a line stands among the headings.
type scope struct {
	heading int   // the index of the nearest heading above, or -1
	topic   topic // of the nearest heading above that has one
	section int   // the index of that heading
}

// scopesOf returns the scope of each line; a heading's is that of its parent.
// The title and the headings of tasks have no topic, whatever words they hold.
func scopesOf(body markdown.Lines) []scope {
	scopes := make([]scope, len(body))
	current, first := scope{heading: -1}, true
	for i, line := range body {
		if line.Kind != markdown.Heading {
			scopes[i] = current
			continue
		}
		for current.heading >= 0 && body[current.heading].Level >= line.Level {
			current = scopes[current.heading]
		}
		scopes[i], current.heading = current, i
		topic := topicOf(line.Text)
		if first && line.Level == 1 && topic != tasksTopic {
			topic = noTopic
		}
		if topic != noTopic && numberingOf(line.Text).unit == "" && (topic != workTopic || current.topic == noTopic) {
			current.topic, current.section = topic, i
		}
		if first && line.Level == 1 && weight(line.Text) > 2 {
			current.topic = noTopic
		}
		first = false
	}
	return scopes
}
