package check_test

import (
	"strings"
	"testing"

	"ralplan/internal/check"
	"ralplan/internal/plan"
)

func TestOneFaultGivesOneFinding(t *testing.T) {
	const (
		work     = "Pass the order id as the key."
		run1     = "`go test -v ./pay | grep -e '--- PASS: TestChargeOnce'`"
		goal     = "An order survives two gateway timeouts in a row, and is never billed twice."
		gateway  = "`pay/gateway.go:18` (`IdempotencyKey string`)"
		editTest = "edit `pay/charge_test.go`"
	)
	r := open(t, shop())
	for _, c := range [][]string{
		{""},
		{"error vague-goal", goal, "Improve performance."},
		{"error vague-goal", goal, "Improve the reliability of checkout."},
		{"error vague-goal", goal, "전반적인 성능을 개선한다."},
		{"error vague-goal", goal, "パフォーマンスを改善する。"},
		{"error vague-goal", goal, "提升系统性能。"},
		{"error vague-goal", "each attempt's log line carries the order id.", "it works well."},
		{"warning vague-goal", work, "Make it better."},
		{"warning vague-goal", goal, "Add more security headers."},
		{"", goal, "性能を二倍に改善する。"},
		{"", goal, "Improve performance: checkout answers within 200 ms."},
		{"", goal, "게이트웨이가 두 번 연속 실패해도 주문이 처리된다."},
		{"error no-file-reference: Task 2", "create `pay/errors.go`, create `pay/errors_test.go`", "none"},
		{"error no-acceptance: Task 1", "- **Done when:** two calls for one order make one charge.\n  - **Run:** " + run1, ""},
		{"error no-error-handling: Task 2", "- **On error:** an unknown error counts as final.\n", ""},
		{"error no-verification", "- **Done when:** the whole suite passes.\n  - **Run:** `go test -race ./...`\n", ""},
		{"error dependency-cycle … Task 1 → Task 3 → Task 1", "on:** none", "on:** 3"},
		{"error dependency-cycle … Task 1 → Task 1", "on:** none", "on:** Task 1"},
		{"error unknown-dependency … Task 7", "1, 2", "1, 7"},
		{"error placeholder", "an unknown error counts as final.", "TBD"},
		{"warning placeholder", work, "키 형식은 미정."},
		{"", work, "Remove the TODO; 未定義の値は拒否する。"},
		{"error bloat … 120 lines of code", work, "```go\n" + strings.Repeat("x++\n", 120) + "```"},
		{"", work, "```go\nfunc Key(o Order) string\n```"},

		{"error missing-file … did you mean `pay/charge_test.go`?", editTest, "edit `pay/charges_test.go`"},
		{"error missing-file … did you mean `pay/charge_test.go`?", editTest, "edit `charge_test.go`"},
		{"error missing-file … did you mean `pay/gateway.go`?", "pay/gateway.go:18", "pay/gatewey.go:18"},
		{"", "pay/gateway.go:18", "gateway.go:18"},
		{"", work, "Listen on `localhost:8080`, `example.com:443` and `redis:7` (`alpine`), as `Node.js` does; see `docs/later.md`."},
		{"", "edit `shop/checkout_test.go`", "edit `pay/errors.go`, edit `docs/결제.md`"},
		{"error file-conflict … created by Task 2", editTest, "edit `pay/errors.go`"},
		{"error file-conflict … not a path in the work tree", editTest, "create `../outside.go`"},
		{"warning file-conflict … exists already", editTest, "create `pay/charge_test.go`"},
		{"error line-out-of-range … has 22 lines", gateway, "`pay/gateway.go:180`"},
		{"error line-out-of-range … write `pay/gateway.go:18`", "gateway.go:18", "gateway.go:180"},
		{"warning moved-citation … write `pay/gateway.go:18`", "gateway.go:18", "gateway.go:3"},
		{"error wrong-anchor … line 18 reads `IdempotencyKey string`", "(`IdempotencyKey string`)", "(`Token int`)"},
		{"error wrong-anchor … did you mean `pay/gateway.go:20` (`func get_api_client`)?", gateway, "`pay/gateway.go:20` (`func get_client`)"},
		{"error wrong-anchor … at lines 43, 51", gateway, "`pay/charge.go:10` (`return nil`)"},
		{"", gateway, "`pay/charge.go:45` (`Charge`), `pay/charge.go:41-48` (`gw.Submit(...)`)"},
		{"warning unknown-symbol … did you mean `get_api_client`?", work, "Edit `get_client` to pass the key."},
		{"warning unknown-symbol … did you mean `get_api_client`?", work, "`get_client` を変更する。"},
		{"warning unknown-symbol … did you mean `get_api_client`?", work, "Pass the key through `get_client`."},
		{"warning unknown-symbol … did you mean `get_api_client`?", editTest, "edit `pay/gateway.go` (`get_client`)"},
		{"", work, "Add `get_client`, then call `get_client` and `json.NewDecoder`."},
		{"error missing-target … did you mean `lint`?", run1, "`make lnit`"},
		{"error missing-target … did you mean `test:unit`?", run1, "`cd . && npm run test:units`"},
		{"", run1, "`make lint && make bench`", editTest, "edit `Makefile`"},

		{"error invalid-command … not valid shell", run1, "`grep 'open`"},
		{"error invalid-command … would not be executed", run1, "`cd pay` `go test`"},
		{"error invalid-command … would not be executed", "**Run:** " + run1, "Run: " + run1},
		{"error invalid-command … would not be executed", work, "- **Setup:** `make lint`"},
		{"warning idle-command", run1, "`go test ./pay || true`"},
		{"error structure … never closed", work, "```go"},
		{"error structure … never closed", work, "<!-- later"},
		{"error structure … two tasks are numbered 2", "### Task 3", "### Task 2", "1, 2", "1"},
		{"error structure … two sections", "## Verification", "## Risks\n\n## Verification"},
		{"error missing-section … **Breaks:**", "- **Breaks:**", "-"},
		{"error missing-section … **Observability:**", "- **Observability:**", "-"},
		{"error missing-section … no Pre-mortem", "## Pre-mortem", "## Worries"},
		{"", "## Pre-mortem", "## Worries", "mode: deliberate", "mode: standard"},
		{"error count … 2 principles", "3. Add no infrastructure.\n", ""},
		{"error options … 0 options are chosen", " (chosen)", ""},
		{"error options … lacks a pro or a con", "- **Pro:** outlasts long outages.\n", ""},
		{"", "- **Pro:** outlasts", "- **Invalid because:** outlasts"},
	} {
		t.Run(c[0], func(t *testing.T) { wantOne(t, run(t, r, replace(t, example(t), c[1:]...)), c[0]) })
	}
}

func TestAPlanWithNoTasks(t *testing.T) {
	p, err := plan.Parse(example(t))
	must(t, err)
	p.Draft.Tasks = nil
	wantOne(t, run(t, open(t, shop()), plan.Compose(p.Header, p.Draft.Render(), p.Record)), "error no-tasks")
}

func TestCountsBindThePlannerAndNotThePerson(t *testing.T) {
	p, err := plan.Parse(example(t))
	must(t, err)
	r, whole := open(t, shop()), p.Draft.Render()
	p.Draft.Tasks = p.Draft.Tasks[:2]
	wantOne(t, run(t, r, plan.Compose(p.Header, p.Draft.Render(), plan.Record{})), "error count: the plan has 2 tasks")
	wantOne(t, run(t, r, replace(t, plan.Compose(p.Header, whole, plan.Record{}), whole, p.Draft.Render())), "warning count")
}

func TestNoFindingShowsASecret(t *testing.T) {
	files := shop()
	files["pay/keys.go"] = "var password = \"hunter2_hunter2\"\n"
	text := replace(t, example(t), "Pass the order id", "Edit `hunter2_hunter3`, `pay/keys.go:1` (`hunter2_hunter`) and `pay/keys.go:1`. Pass the order id")
	r := open(t, files)
	if got := describe(run(t, r, text).Findings) + check.Anchor(r, text); strings.Contains(got, "hunter2_hunter2") || !strings.Contains(got, "wrong-anchor") {
		t.Error(got)
	}
}

func TestAPlanThatDoubles(t *testing.T) {
	grown := replace(t, example(t), "## Work Objectives", strings.Repeat("The gateway is slow. ", 250)+"\n\n## Work Objectives")
	report, err := check.Plan(t.Context(), open(t, shop()), grown, check.Options{Previous: example(t)})
	must(t, err)
	wantOne(t, report, "warning bloat: the plan doubled")
}

func TestACallerThatNoTaskNames(t *testing.T) {
	files := shop()
	files["billing/monthly.go"] = "package billing\n\n// Charge them.\nvar collect = pay.Charge\n"
	files["billing/note.go"] = "package billing\n\n// See Charge.\n"
	wantOne(t, run(t, open(t, files), example(t)), "warning unplanned-caller: `Charge` is also used at billing/monthly.go:4, which")
}

func TestRulesSwitchOff(t *testing.T) {
	r, text := open(t, shop()), replace(t, example(t), "3. Add no infrastructure.\n", "")
	report, err := check.Plan(t.Context(), r, text, check.Options{Off: []string{"count"}})
	must(t, err)
	wantOne(t, report, "")
	if _, err := check.Plan(t.Context(), r, text, check.Options{Off: []string{"blaot"}}); err == nil || !strings.Contains(err.Error(), `"bloat"`) {
		t.Errorf("a mistyped rule gives %v", err)
	}
}
