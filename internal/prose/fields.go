package prose

import (
	"regexp"
	"slices"
)

var (
	assumption = regexp.MustCompile(`.(Assumed:)`)
	remedy     = regexp.MustCompile(`(?:^| )((?:Mitigation|Fix):)`)
	nextFile   = regexp.MustCompile(`, ((?:edit|create|delete) )$`)
)

// arrange sets the fields that an approver scans: a file to a line, an assumed
// answer in bold below its question, and a remedy below its problem.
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
		return spans
	}
	return breakAt(spans, remedy)
}

// breakAt starts a line where the pattern's group does, unless that is in code.
func breakAt(spans Spans, pattern *regexp.Regexp) Spans {
	broken := Spans{}
	for i, span := range spans {
		if at := pattern.FindStringSubmatchIndex(span.Text); at != nil && !span.Code && i+at[2] > 0 {
			if at[2] > 0 {
				broken = append(broken, Span{Text: span.Text[:at[2]], Bold: span.Bold})
			}
			span.Text, span.Break = span.Text[at[2]:], true
		}
		broken = append(broken, span)
	}
	return broken
}
