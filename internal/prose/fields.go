package prose

import (
	"regexp"
	"slices"
)

var (
	assumption = regexp.MustCompile(`.(Assumed:)`)
	nextFile   = regexp.MustCompile(`, ((?:edit|create|delete) )$`)
)

// arrange sets the fields that an approver scans: a file to a line, and an
// assumed answer in bold below its question.
func arrange(label string, spans Spans) Spans {
	switch label {
	case "Files":
		return breakAt(spans, nextFile)
	case "Your decision":
		spans = breakAt(spans, assumption)
		if answer := slices.IndexFunc(spans, func(span Span) bool { return span.Break }); answer >= 0 {
			for i := range spans[answer:] {
				spans[answer+i].Bold = true
			}
		}
	}
	return spans
}

// breakAt starts a line where the pattern's group does, unless that is in code.
func breakAt(spans Spans, pattern *regexp.Regexp) Spans {
	broken := Spans{}
	for _, span := range spans {
		if at := pattern.FindStringSubmatchIndex(span.Text); at != nil && !span.Code {
			broken = append(broken, Span{Text: span.Text[:at[2]], Bold: span.Bold})
			span.Text, span.Break = span.Text[at[2]:], true
		}
		broken = append(broken, span)
	}
	return broken
}
