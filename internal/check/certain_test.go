package check_test

import "testing"

// Each row changes a sound plan. What can be read in an innocent way is no error.
func TestAnErrorInAForeignPlanIsCertain(t *testing.T) {
	const (
		work     = "Keep it small."
		criteria = "Done when: 2 calls make 1 charge\n"
		proof    = "## Verification\n`go test ./...`\n"
		sound    = "# Retry\n## Goal\nOne charge in 100 runs.\n## Steps\n" +
			"### Step 1\nEdit `pay/charge.go`; on an error, stop.\n" + work + "\n" + criteria +
			"### Step 2\nEdit `pay/gateway.go`.\nDepends on: Step 1\n" + criteria + proof
	)
	files := shop()
	files["docs/Makefile"] = "%: Makefile\n\tsphinx-build $@\n"
	r := open(t, files)
	for _, c := range [][]string{
		{""},
		{"error dependency-cycle", work, "Depends on: Step 2 (for its types)"},
		{"warning dependency-cycle", work, "Dependencies: Step 2 builds on this one"},
		{"warning dependency-cycle", work, "의존성: 2단계가 이 작업을 기다린다"},
		{"warning dependency-cycle", work, "After: 1"},
		{"error placeholder", work, "Limit: TODO"},
		{"", work, "Status: TODO"},
		{"warning placeholder", work, "默认值（待确认）"},
		{"warning vague-goal", "One charge in 100 runs.", "Increase the speed limit."},

		{"error missing-file", work, "See `pay/refund.go:7`."},
		{"error missing-file", work, "Edit `pay/card/refund.go`."},
		{"warning missing-file: this repository has no", work, "As in `net/http/client.go:7`."},
		{"warning missing-file: this repository has no", "## Goal", "Theirs is `pay/stripe/client.go:7`.\n## Goal"},
		{"warning missing-file … did you mean `pay/charge.go`?", work, "Touches: `pay/charges.go`"},
		{"warning missing-file: pay/refund.go", work, "Touches: `pay/refund.go`"},
		{"", work, "Add cases to `pay/refund_test.go`. The rest moves to `pay/refund.go`."},
		{"", work, "Create `pay/refund.go:1-50`."},
		{"", work, "Add the limit in `pay/refund.go` (new). Edit `pay/refund.go`."},
		{"", work, "`pay/refund.go` の作成。`pay/refund.go` を修正する。"},
		{"warning missing-file", work, "Add the limit in `pay/refund.go`.\nEdit `pay/refund.go:7`."},
		{"warning dependency-cycle", work, "依存: ステップ2の前提"},
		{"error dependency-cycle", work, "依存: ステップ2の完了後"},
		{"", work, "旧逻辑：保留"},
		{"", work, "\n| part | state |\n|---|---|\n| key | TODO |\n"},
		{"error line-out-of-range", work, "Split `pay/charge.go` at `pay/charge.go:900`."},
		{"warning unknown-symbol", work, "`BillOrder` (`pay/charge.go:41`) is slow."},
		{"warning unknown-symbol", work, "Fix the timeout in `BillOrder`."},

		{"warning missing-target", "go test ./...", "make html"},
		{"", "go test ./...", "cd docs && make html"},

		{"error no-verification", proof, ""},
		{"warning no-verification", proof, "## Afterwards\nBuy something, and count the charges.\n"},
		{"warning no-verification", proof, "Last look: buy something, and count the charges.\n"},
		{"", "## Verification", "## Afterwards"},
		{"error no-tasks", sound, "# Retry\nWe should look into it.\n"},
		{"warning no-tasks", sound, "# Retry\n## What I will do\n- Send a key\n- Try again\n"},
	} {
		t.Run(c[0], func(t *testing.T) { wantOne(t, run(t, r, replace(t, sound, c[1:]...)), c[0]) })
	}
}
