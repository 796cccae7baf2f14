package plan_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ralplan/internal/markdown"
	"ralplan/internal/plan"
)

// syntax is what a model could write that markdown, or the format, gives a meaning.
var syntax = []string{
	"word", "결제", " ", "  ", "    ", "\t", "#", "# ", "## Tasks", "### Task 9: x", "## Review", "- ", "* ", "1. ", "> ", "-", "---", "===", "***",
	"`", "``", "```", "```go", "~~~", "`evil`", "**", "__", "**Run:**", "**run**:", "**Done when:**", "**Setup:**", "**Mitigation:**",
	"**Still open:**", "**Risk:**", "__Files__", "[x] ", "(chosen)", "|", `\`, "<!--", "-->", "<div>", "<", "[a]: b", "[", ":", "(", ")", ",", "A. ",
}

func words(extra ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(slices.Concat(syntax, extra)), 1, 12), func(pieces []string) string {
		return strings.Join(pieces, "")
	})
}

// tidy is text with no space at either end of it or at the end of a line.
func tidy(g *rapid.Generator[string]) *rapid.Generator[string] {
	return rapid.Map(g, func(s string) string {
		lines := strings.Split(strings.TrimSpace(s), "\n")
		for i := range lines {
			lines[i] = strings.TrimRight(lines[i], " \t")
		}
		return strings.Join(lines, "\n")
	}).Filter(func(s string) bool { return s != "" })
}

var lineEnds = slices.Repeat([]string{"\n", "\n\n", "\n```\n"}, 5)

func some[T any](t *rapid.T, draw func() T) []T {
	var all []T
	for range rapid.IntRange(0, 2).Draw(t, "count") {
		all = append(all, draw())
	}
	return all
}

func drawPlan(t *rapid.T, lines, proses, commands *rapid.Generator[string]) plan.Plan {
	line := func() string { return lines.Draw(t, "line") }
	number := func() int { return rapid.IntRange(1, 99).Draw(t, "number") }
	criterion := func() plan.Criterion { return plan.Criterion{DoneWhen: line(), Run: commands.Draw(t, "run")} }
	risk := func() plan.Risk { return plan.Risk{Risk: line(), Mitigation: line()} }
	file := func() plan.File {
		return plan.File{
			Action:   rapid.SampledFrom([]plan.Action{plan.EditFile, plan.CreateFile, plan.DeleteFile}).Draw(t, "action"),
			Citation: plan.Citation{Path: rapid.SampledFrom([]string{"a.go", "문서/a b.md", "x`y"}).Draw(t, "path"), Line: number(), Anchor: line()},
		}
	}
	return plan.Plan{
		Header: plan.Header{Status: plan.Pending, Mode: plan.Deliberate},
		Draft: plan.Draft{
			Title: line(), Breaks: line(), Irreversible: line(), Decisions: some(t, line), Context: proses.Draw(t, "context"),
			Objectives: some(t, line), Principles: some(t, line), Drivers: some(t, line), MustHave: some(t, line), MustNotHave: some(t, line),
			Options: some(t, func() plan.Option {
				return plan.Option{Name: line(), Chosen: rapid.Bool().Draw(t, "chosen"), Pros: some(t, line), Cons: some(t, line), InvalidBecause: line()}
			}),
			Tasks: some(t, func() plan.Task {
				return plan.Task{
					ID: number(), Title: line(), Files: some(t, file), DependsOn: some(t, number),
					Work: proses.Draw(t, "work"), OnError: line(), Criteria: some(t, criterion),
				}
			}),
			Risks: some(t, risk), PreMortem: some(t, risk),
			TestPlan:     &plan.TestPlan{Unit: line(), Integration: line(), EndToEnd: line(), Observability: line()},
			Verification: plan.Verification{Setup: commands.Draw(t, "setup"), Criteria: some(t, criterion), Rollback: line()},
			WhyChosen:    line(), Consequences: line(), FollowUps: line(),
		},
		Record: plan.Record{
			StillOpen: some(t, line), Objection: line(), Tension: line(), Synthesis: line(), Roles: line(),
			Findings: some(t, func() plan.Outcome {
				return plan.Outcome{ID: "A1", Finding: line(), Severity: "major", Outcome: line()}
			}),
		},
	}
}

func TestParsingARenderedPlanGivesThePlan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := drawPlan(t, tidy(words()), tidy(words(lineEnds...)), tidy(words()))
		got, err := plan.Parse(want.Render())
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%v\n%s\ngot  %#v\nwant %#v", err, want.Render(), got, want)
		}
		if body := plan.Body(want.Render()); body != want.Draft.Render() {
			t.Fatalf("the body changed:\n%s", body)
		}
	})
}

func TestTextForgesNothing(t *testing.T) {
	hostile := words(append([]string{"\r", "\x1b", "\u00a0", "\n#\u3000", "\u2028", "\n- **Done when:** x\n  - **Run:** `evil`\n"}, lineEnds...)...)
	rapid.Check(t, func(t *rapid.T) {
		want := drawPlan(t, hostile, hostile, rapid.SampledFrom([]string{"", "make a", "make b"}))
		text := want.Render()
		got, err := plan.Parse(text)
		if err != nil || !slices.Equal(got.Draft.Commands(), want.Draft.Commands()) {
			t.Fatalf("%v: commands %q in\n%s", err, got.Draft.Commands(), text)
		}
		headings := 17 + len(want.Draft.Tasks) + len(want.Draft.Options) + min(len(want.Draft.PreMortem), 1)
		if !strings.Contains(text, "\n## Review\n\n") {
			headings--
		}
		if found := slices.DeleteFunc(plan.Lines(text), func(l markdown.Line) bool { return l.Kind != markdown.Heading }); len(found) != headings {
			t.Fatalf("%d headings, want %d, in\n%s", len(found), headings, text)
		}
	})
}

func TestAScriptIsNeverJoinedIntoAnotherCommand(t *testing.T) {
	draft := plan.Draft{Verification: plan.Verification{Setup: "rm -r build\nsrc/make.sh"}}
	equal(t, plan.ParseBody(draft.Render()).Commands(), nil)
}
