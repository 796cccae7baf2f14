package outline

import (
	"slices"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/text"
)

// markedHeading matches "■ Goal", "[Goal]" and "【Goal】".
var markedHeading = text.Pattern(`^(?:[■□◆◇●◎▼▶]\s*(.{1,60})|\[([^\[\]]{2,30})\]|【([^【】]{1,30})】)$`)

// promoteTypedHeadings gives sections to a plan that has none in markdown. A
// line that stands in several places is a label of each task instead.
func promoteTypedHeadings(body markdown.Lines) {
	if len(body) == 0 || slices.ContainsFunc(body[1:], func(line markdown.Line) bool { return line.Kind == markdown.Heading && line.Level > 1 }) {
		return
	}
	counts := map[string]int{}
	for _, line := range body {
		counts[line.Text]++
	}
	for i, line := range body {
		if line.Kind != markdown.Text || line.Raw != line.Text || len(line.Text) > 80 || counts[line.Text] > 1 {
			continue
		}
		if name := typedHeading(line.Text, i == 0 || body[i-1].Kind == markdown.Blank); name != "" {
			body[i].Kind, body[i].Level, body[i].Text = markdown.Heading, 2, name
		}
	}
}

// typedHeading returns the name of the section that text opens, or "". Without
// a mark, it takes a word or two that name a topic, after a blank line.
func typedHeading(text string, apart bool) string {
	if match := markedHeading().FindStringSubmatch(text); match != nil && !strings.ContainsAny(text, ":：") {
		return match[1] + match[2] + match[3]
	}
	n := numberingOf(strings.Trim(text, "*_=:： "))
	name := fold(n.title)
	known := topicOf(name) != noTopic || words().Failure.in(name) || words().Background.in(name)
	if !apart || !known || n.unit != "" || weight(name) > 3 || strings.IndexFunc(name, func(r rune) bool { return r != ' ' && isSign(r) }) >= 0 ||
		n.id != "" && !strings.Contains(text, "、") {
		return ""
	}
	return n.title
}
