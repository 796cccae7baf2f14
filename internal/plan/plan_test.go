package plan_test

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ralplan/internal/plan"
)

func example(tb testing.TB) string {
	tb.Helper()
	content, err := os.ReadFile("testdata/example.md")
	if err != nil {
		tb.Fatal(err)
	}
	return string(content)
}

func parse(tb testing.TB, text string) plan.Plan {
	tb.Helper()
	p, err := plan.Parse(text)
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func equal[T any](tb testing.TB, got, want T) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		tb.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestExampleRendersBackByteForByte(t *testing.T) {
	p := parse(t, example(t))
	equal(t, p.Render(), example(t))
	equal(t, p.Header, plan.Header{Status: plan.Pending, Consensus: "reached in round 2 of 5", Mode: plan.Deliberate, Base: "3f2a91c"})
	equal(t, p.Draft.Tasks[0], plan.Task{
		ID: 1, Title: "Send an idempotency key", Work: "Pass the order id as the key.",
		Files: []plan.File{
			{Action: plan.EditFile, Citation: plan.Citation{Path: "pay/charge.go", Line: 41, Anchor: "func Charge"}},
			{Action: plan.EditFile, Citation: plan.Citation{Path: "pay/charge_test.go"}},
		},
		OnError:  "an order with no id is refused before the gateway is called.",
		Criteria: []plan.Criterion{{DoneWhen: "two calls for one order make one charge.", Run: "go test -v ./pay | grep -e '--- PASS: TestChargeOnce'"}},
	})
	equal(t, len(p.Draft.Commands()), 6)
	equal(t, p.Draft.Waves(), [][]plan.Task{p.Draft.Tasks[:2], p.Draft.Tasks[2:]})
}

func TestSavedAnotherWay(t *testing.T) {
	text := example(t)
	saved := "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	equal(t, parse(t, saved), parse(t, text))
	equal(t, plan.Digest(saved), plan.Digest(text))
	equal(t, plan.WithStatus(saved, plan.Approved), strings.Replace(saved, "pending approval", "approved", 1))

	retyped := strings.NewReplacer("## Tasks", "## TASKS", "**Done when:**", "[x] **done when**:", "### Task ", "### task ",
		"`pay/", "`pay\\", "one order make", "one\n  order make").Replace(text)
	equal(t, parse(t, retyped).Draft.Tasks, parse(t, text).Draft.Tasks)
}

func TestForeignAndNewer(t *testing.T) {
	for _, text := range []string{"", "# Plan\n", "---\ntitle: x\n---\n", "---\nralplan: true\n---\n"} {
		if _, err := plan.Parse(text); !errors.Is(err, plan.ErrForeign) {
			t.Errorf("%q: %v", text, err)
		}
		equal(t, plan.Body(text), text)
	}
	if _, err := plan.Parse("---\nralplan: 2\n---\n"); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("format 2: %v", err)
	}
}

func TestEditsShow(t *testing.T) {
	p := parse(t, example(t))
	p.Record.StillOpen = []string{"C2: no rollback"}
	text := plan.Compose(p.Header, p.Draft.Render(), p.Record)
	approved := plan.WithStatus(text, plan.Approved)
	equal(t, plan.Body(text), p.Draft.Render())
	equal(t, plan.Digest(approved), plan.Digest(text))
	equal(t, plan.Edited(approved), false)
	for old, replacement := range map[string]string{
		"three attempts": "four attempts", "- **Still open:** C2: no rollback\n": "", "round 2 of": "round 1 of",
		"## Context\n": "## Context\nstatus: x\n", "mode:": "status: x\nmode:",
	} {
		edited := strings.Replace(text, old, replacement, 1)
		if !plan.Edited(edited) || plan.Digest(edited) == plan.Digest(text) {
			t.Errorf("changing %q does not show", old)
		}
	}
}

func TestOnlyVisibleCommandsAreParsed(t *testing.T) {
	const criterion = "- **Done when:** it works.\n"
	const run = "  - **Run:** `evil`\n"
	for _, hidden := range []string{
		"```\n" + criterion + run + "```\n",
		criterion + "  ~~~\n" + run + "  ~~~\n",
		"<!--\n\n" + criterion + run + "\n-->\n",
		"<div><!--\n\n" + criterion + run + "\n<!-- -->\n",
		criterion + "  <!--\n" + run + "  -->\n",
		"text\n\n    " + criterion + "    " + run,
		"> " + criterion + "> " + run,
		criterion + "  - **Run:** <!-- `evil` --> `true`\n",
		criterion + "  - **Run:** `true` `evil`\n",
		criterion + "  - **Run:** `evil \u202e`\n",
		criterion + "  **Run:** `evil`\n",
	} {
		text := strings.Replace(example(t), "### Task 2", hidden+"\n### Task 2", 1)
		if got := parse(t, text).Draft.Commands(); !slices.Equal(got, parse(t, example(t)).Draft.Commands()) {
			t.Errorf("%q gives %q", hidden, got)
		}
	}
}

func TestSlug(t *testing.T) {
	for title, want := range map[string]string{
		"Retry failed payments!": "retry-failed-payments", "결제 재시도": "결제-재시도", "決済の再試行（ＡＰＩ）": "決済の再試行-api",
		"Ralplan: consensus loop": "loop", "../../etc": "etc", "NUL": "plan-nul", "?!": "plan",
		strings.Repeat("支付", 40): strings.Repeat("支付", 10), strings.Repeat("seventy ", 20): strings.Repeat("seventy-", 6) + "seventy",
	} {
		equal(t, plan.Slug(title), want)
	}
}

func TestCitations(t *testing.T) {
	for text, want := range map[string][]plan.Citation{
		"`a.go:41` (`func Charge`)":        {{Path: "a.go", Line: 41, Anchor: "func Charge"}},
		"`a.go:4-9`（`x.y`）を":               {{Path: "a.go", Line: 4, To: 9, Anchor: "x.y"}},
		"see src/a.go:12,40.":              {{Path: "src/a.go", Line: 12}},
		"[it](src/a%20b.go#L3-L5)":         {{Path: "src/a b.go", Line: 3, To: 5}},
		"`src\\a.go` (lines 3-5)":          {{Path: "src/a.go", Line: 3, To: 5}},
		"`a.go` 第12行, `b.go`의 7행":          {{Path: "a.go", Line: 12}, {Path: "b.go", Line: 7}},
		"`app/[id]/page.tsx`, `a.py::foo`": {{Path: "app/[id]/page.tsx"}, {Path: "a.py"}},
		"`a.go` (120 lines)":               {{Path: "a.go"}},
		"`127.0.0.1:7777`, https://x.org/a.go:3, `go test ./a.go`\n```\na.go:1\n```": nil,
	} {
		equal(t, plan.Citations(text), want)
	}
}
