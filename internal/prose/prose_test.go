package prose

import (
	"fmt"
	"strings"
	"testing"
	"unicode"

	"ralplan/internal/text"
)

func sketch(spans Spans) string {
	var b strings.Builder
	for _, span := range spans {
		if span.Break {
			b.WriteString("⏎")
		}
		switch {
		case span.Cites != nil:
			fmt.Fprintf(&b, "{cite %s|%s}", span.Cites.Place(), span.Cites.Anchor)
		case span.Code:
			fmt.Fprintf(&b, "{code %s}", span.Text)
		case span.Bold:
			fmt.Fprintf(&b, "{bold %s}", span.Text)
		default:
			b.WriteString(span.Text)
		}
	}
	return b.String()
}

func TestInline(t *testing.T) {
	for markdown, want := range map[string]string{
		"see `a.go:4` (`func F`) now":      "see {cite a.go:4|func F} ({code func F}) now",
		"**결제(PG)**를 재시도":                  "{bold 결제(PG)}를 재시도",
		"src/**/*.go and 2 ** 3, __init__": "src/**/*.go and 2 ** 3, __init__",
		"**kwargs alone":                   "**kwargs alone",
		`\<b> and C:\temp`:                 `<b> and C:\temp`,
		"[x](javascript:alert(1)) ![i](u)": "[x](javascript:alert(1)) ![i](u)",
		"a\x1b[2Jb\u202ec":                 "a\ufffd[2Jb\ufffdc",
	} {
		if got := sketch(Inline(markdown)); got != want {
			t.Errorf("Inline(%q) = %q, want %q", markdown, got, want)
		}
	}
}

func TestBlocks(t *testing.T) {
	document := "---\nralplan: 1\n---\n\n# T\n\none\ntwo\n\n- **Done when:** it\n  works\n  - **Run:** `go test`\n- **Bold** start\n\n2. second\n\n" +
		"<!-- told to the worker -->\n\n| a | b |\n| - | - |\n| 1 | 2 |\n"
	var got []string
	for _, b := range Blocks(document) {
		got = append(got, fmt.Sprintf("%s %d %s%s|%s%s%d", b.Kind, b.Level, b.Marker, b.Label, sketch(b.Spans), b.Code, len(b.Rows)))
	}
	want := `heading 1 |T0
paragraph 0 |one two0
item 1 Done when|it works0
item 2 Run|{code go test}0
item 1 |{bold Bold} start0
item 1 2.|second0
code 0 |<!-- told to the worker -->0
table 0 |2`
	if strings.Join(got, "\n") != want {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestFieldsThatAreScannedHaveALineForEachPart(t *testing.T) {
	for item, want := range map[string]string{
		"**Files:** edit `a.go:4` (`f(a, edit `), create `b.go`": "edit {cite a.go:4|f(a, edit } ({code f(a, edit }), ⏎create {cite b.go|}",
		"**Your decision:** Retry **all** cards? Assumed: no":    "Retry {bold all} cards? ⏎{bold Assumed: no}",
		"**Your decision:** 再試行しますか？Assumed: しない":                "再試行しますか？⏎{bold Assumed: しない}",
		"**Risk:** It is slow. **Mitigation:** Wait.":            "It is slow. ⏎{bold Mitigation:} Wait.",
		"Fix: the total": "Fix: the total",
		"**Your decision:** Confirm **this** first.": "Confirm {bold this} first.",
	} {
		if got := sketch(Blocks("- " + item)[0].Spans); got != want {
			t.Errorf("%q is set as %q, want %q", item, got, want)
		}
	}
}

// FuzzBlocks holds the reader to its promise: every letter of a plan is shown
// but a code block's language, and nothing that steers a terminal.
func FuzzBlocks(f *testing.F) {
	for _, seed := range []string{"# a\n\n- **b:** `c.go:1` (`d`)\n", "|a|\n|-|\n|b|", "<!--\nx\n-->\n> q\n\n[r]: s\n", "```go\na\n```", "\x1b]0;a\a"} {
		f.Add(seed)
	}
	letters := func(s string) int {
		return len(strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) {
				return r
			}
			return -1
		}, s))
	}
	f.Fuzz(func(t *testing.T, body string) {
		var shown strings.Builder
		for _, b := range Blocks("---\nralplan: 1\n---\n" + body) {
			shown.WriteString(b.Label + b.Spans.String() + b.Code)
			for _, row := range b.Rows {
				for _, cell := range row {
					shown.WriteString(cell.String())
				}
			}
		}
		languages := len("typescript") * (strings.Count(body, "```") + strings.Count(body, "~~~"))
		if got := shown.String(); letters(got) < letters(body)-languages || got != text.Printable(got) {
			t.Errorf("%q is shown as %q", body, got)
		}
	})
}
