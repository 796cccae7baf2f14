package check_test

import (
	"strings"
	"testing"
)

// Each row changes a sound plan, in words that no label explains.
func TestFaultsInNaturalWording(t *testing.T) {
	const (
		goal    = "One charge in 100 runs."
		work    = "Keep it small."
		onError = "On an error, stop."
		sound   = "# Retry\n## Goal\n" + goal + "\n## Steps\n" +
			"### Step 1\nEdit `pay/charge.go`.\n\n" + work + "\n\nDone when: 2 calls make 1 charge\n" +
			"### Step 2\nEdit `pay/gateway.go`. " + onError + "\nDepends on: Step 1\nDone when: 1 key is sent\n## Verification\n`go test ./...`\n"
	)
	r := open(t, shop())
	for want, changes := range map[string][][2]string{
		"": {
			{work, "Step 2 needs this."}, {work, "Blocks: Step 2"}, {work, "This does not depend on step 2."}, {work, "Stop after 2 attempts."},
			{work, "2단계보다 먼저 한다."}, {work, "ステップ2に依存しない。"}, {work, "不依赖第2步。"}, {work, "Order: Step 1 → Step 2"},
			{work, "There is no `pay/refund.go` today."}, {work, "Implement the limit in `pay/limit.go`."}, {work, "上限は `pay/limit.go` に切り出す。"},
			{work, "Add a `RetryLimit` field."}, {work, "`RetryLimit` 필드를 추가한다."}, {work, "Remove the TODO comment."}, {work, "It is 12 lines long."},
			{work, "`OneThing`, `TwoThings`, `ThreeThings` and `FourThings` hold the state."},
			{onError, "Unparseable replies are skipped."}, {onError, "권한이 없을 때는 넘어간다."}, {onError, "見つからなければ何もしない。"}, {onError, "金额为空的话返回 400。"},
			{goal, "Each order is billed once, with no more than one key."},
		},
		"warning dependency-cycle": {
			{work, "Do this after step 2."}, {work, "Upstream: Step 2"}, {work, "It relies on the types from Step 2."}, {work, "Order: Step 1 → Step 2 → Step 1"},
			{work, "2단계 완료 후 진행한다."}, {work, "ステップ2の後に行う。"}, {work, "需等第2步做完。"},
		},
		"warning unknown-dependency": {{work, "Start once step 7 lands."}, {work, "It picks up where Step 7 left off."}, {work, "依赖任务七。"}},
		"warning missing-file": {
			{work, "Add a field to `pay/refund.go`."}, {work, "The logic lives in pay/refund.go."}, {work, "Implement the limit in `pay/charges.go`."},
			{work, "`pay/refund.go`에 옵션을 추가한다."}, {work, "`pay/refund.go` の処理を切り出す。"}, {work, "在 `pay/refund.go` 中增加一个字段。"},
		},
		"warning unknown-symbol":    {{work, "The wait goes in `BillOrder`."}, {work, "It runs in bill_order."}, {work, "`BillOrder`에서 기다린다."}, {work, "在 `BillOrder` 里等待。"}},
		"warning line-out-of-range": {{work, "See line 900 of `pay/charge.go`."}, {work, "It is around lines 900 to 910."}, {work, "900줄 근처."}, {work, "大约在 900 行。"}},
		"warning moved-citation":    {{work, "`Charge()` starts on line 5 of `pay/charge.go`."}},
		"warning missing-target":    {{work, "Then run make verify."}, {work, "make verify を流す。"}},
		"warning placeholder": {
			{work, "We will pick the limit later."}, {work, "The limit is ___."}, {work, "TODO: the limit"}, {work, "Limit: <number>"},
			{work, "값은 나중에 정한다."}, {work, "上限は別途決める。"}, {work, "上限以后再讨论。"},
		},
		"warning vague-goal": {
			{goal, "Checkout should feel more polished for our customers."}, {goal, "결제 화면을 더 직관적이고 쓰기 좋게 만들고 싶다."},
			{goal, "決済画面のユーザビリティを高めたい。"}, {goal, "让收银台用起来更流畅。"}, {"## Goal\n" + goal, "We want billing to be a lot smoother."},
		},
		"warning no-error-handling": {{onError, ""}, {onError + "\nDepends on: Step 1\nDone when: 1 key is sent", "\nDone when: no key is sent if none is set"}},
	} {
		for _, change := range changes {
			t.Run(change[1], func(t *testing.T) { wantOne(t, run(t, r, replace(t, sound, change[:]...)), want) })
		}
	}
}

func TestSiblingsShowHowAPlanWritesCriteria(t *testing.T) {
	r := open(t, shop())
	for _, criterion := range []string{"Good enough at: one charge is made", "✅ one charge", "You can tell by the count of charges.", "청구가 한 번이면 완료.", "怎样算好：只扣款一次"} {
		task := "\nEdit `pay/charge.go`; on an error, stop.\n" + criterion + "\n"
		sound := "# Retry\n## Step 1" + task + "## Step 2" + task + "## Step 3" + task + "## Verification\n`go test ./...`\n"
		wantOne(t, run(t, r, sound), "")
		wantOne(t, run(t, r, strings.Replace(sound, criterion, "", 1)), "warning no-acceptance: Step 1")
	}
}

func TestTasksWithoutMarkdownOrFigures(t *testing.T) {
	r := open(t, shop())
	for _, text := range []string{
		"First, edit `a.go`.\n\nThen edit `b.go`.\n",
		"まず `a.go` を直す。\n\n次に `b.go` を直す。\n",
		"■タスク\n・タスク1：a.go\n・タスク2：b.go\n\n■テスト\n1. 流す\n",
		"一、目标\n\n只扣一次\n\n二、步骤\n\n第1步 改 a.go\n第2步 改 b.go\n\n三、测试\n\n跑一遍\n",
		"| Step | What |\n|---|---|\n| A | a.go |\n| B | b.go |\n",
		"# Retry\n## Design\n### The key\nAcceptance: it is sent\n### The loop\nIt runs twice.\n",
	} {
		if tasks := run(t, r, text).Tasks; len(tasks) != 2 {
			t.Errorf("%q: got %v", text, tasks)
		}
	}
}
