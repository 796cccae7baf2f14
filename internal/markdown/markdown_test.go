package markdown_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ralplan/internal/markdown"
)

func kinds(lines markdown.Lines) string {
	var b strings.Builder
	for _, line := range lines {
		b.WriteByte(" FHIRTfc!"[line.Kind])
	}
	return b.String()
}

func TestKinds(t *testing.T) {
	for source, want := range map[string]string{
		"---\na: b\n---\n# T\n\n- x\n  y\n| a |\n": "FFFH ITR",
		"---\n# T\n---\ntext":                      " H T",
		"Title\n=====\n**Status:** x\n---":         "H T ",
		"- x\n  ```\n  # c\n  ```\n# h":            "IfcfH",
		"<!--\n# h\n\n- x\n-->\n> - q\n\n    code": "!!!!!T c",
	} {
		for _, saved := range []string{source, "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n"), strings.ReplaceAll(source, "\n", "\r")} {
			if got := kinds(markdown.Parse(saved)); got != want {
				t.Errorf("%q: got %q, want %q", saved, got, want)
			}
		}
	}
}

func TestCells(t *testing.T) {
	if got := markdown.Cells(`| a \| b | | c |`); !slices.Equal(got, []string{"a | b", "", "c"}) {
		t.Errorf("got %q", got)
	}
}

func TestInlineCodeShowsAnyLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		code := rapid.StringMatching("[` a\\\\]*[`a][` a\\\\]*").Draw(t, "code")
		if spans := markdown.Spans("x " + markdown.InlineCode(code) + " y"); len(spans) != 1 || spans[0].Text != code {
			t.Fatalf("got %+v", spans)
		}
	})
}

func TestNestingEnds(t *testing.T) {
	var source strings.Builder
	for depth := range 100 {
		source.WriteString(strings.Repeat("  ", depth) + "- a\n")
	}
	lines := markdown.Parse(source.String())
	if deepest, rest := lines[64], lines[99]; deepest.Kind != markdown.Item || rest.Kind != markdown.Text || rest.Level != 65 {
		t.Errorf("got %+v and %+v", deepest, rest)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("---\na: b\n---\n# T\r\n1. - ```\n\t> <!-- x\n~~~\n| `a` |")
	f.Fuzz(func(t *testing.T, source string) {
		for _, lines := range []markdown.Lines{markdown.Parse(source), markdown.ParseLoose(source)} {
			for i, line := range lines {
				if line.Number != i+1 || !strings.HasPrefix(source[line.Offset:], line.Raw) || len(lines.Under(i)) == 0 {
					t.Fatalf("%+v", line)
				}
			}
		}
	})
}
