package prose

import (
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/plan"
	"ralplan/internal/text"
)

// Span is a run of printable text in one style.
type Span struct {
	Text string `json:"text"`
	Bold bool   `json:"bold,omitempty"`
	Code bool   `json:"code,omitempty"`
	// Break starts a new line with the span.
	Break bool `json:"break,omitempty"`
	// Cites is set on code that has the shape of a path, which need not exist.
	Cites *plan.Citation `json:"cites,omitempty"`
}

// Spans is a line of text.
type Spans []Span

// String returns the words without their styles.
func (spans Spans) String() string {
	var b strings.Builder
	for _, span := range spans {
		b.WriteString(span.Text)
	}
	return b.String()
}

var unbroken = strings.NewReplacer("\n", " ", "\t", " ")

// OneLine makes untrusted words a printable line, and keeps their spacing.
func OneLine(words string) string { return unbroken.Replace(text.Printable(words)) }

// Inline reads words as one line.
func Inline(words string) Spans {
	words = OneLine(words)
	cited := map[int]*plan.Citation{}
	for _, reference := range plan.References(markdown.Line{Kind: markdown.Text, Raw: words}) {
		if reference.Quoted && !reference.Link {
			cited[reference.At.Start] = &reference.Citation
		}
	}
	r := reader{spans: Spans{}, markers: strings.Count(markdown.WithoutCode(words), boldMarker)}
	done := 0
	for _, code := range markdown.Spans(words) {
		r.words(words[done:code.Start])
		r.spans = append(r.spans, Span{Text: code.Text, Bold: r.bold, Code: true, Cites: cited[code.Start]})
		done = code.End
	}
	r.words(words[done:])
	return r.spans
}

const (
	boldMarker = "**"
	escapable  = "\\`*_{}[]()<>#+-=.!|~"
)

type reader struct {
	spans   Spans
	bold    bool
	markers int // how many bold markers are still to come
}

// words reads text that holds no code.
func (r *reader) words(s string) {
	var run strings.Builder
	flush := func() {
		if run.Len() > 0 {
			r.spans = append(r.spans, Span{Text: run.String(), Bold: r.bold})
			run.Reset()
		}
	}
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '\\' && i+1 < len(s) && strings.Contains(escapable, s[i+1:i+2]):
			if i++; strings.HasPrefix(s[i:], boldMarker) {
				r.markers--
			}
			run.WriteByte(s[i])
		case strings.HasPrefix(s[i:], boldMarker):
			i++
			r.markers--
			if r.bold || r.markers > 0 && opensBold(s[i+1:]) {
				flush()
				r.bold = !r.bold
			} else {
				run.WriteString(boldMarker)
			}
		default:
			run.WriteByte(s[i])
		}
	}
	flush()
}

// opensBold leaves alone the stars of a glob or of a power.
func opensBold(after string) bool { return after == "" || !strings.ContainsAny(after[:1], " /*") }
