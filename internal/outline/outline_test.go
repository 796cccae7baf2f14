package outline_test

import (
	"fmt"
	"strings"
	"testing"

	"ralplan/internal/outline"
)

func read(t *testing.T, text string) *outline.Outline {
	t.Helper()
	o, err := outline.Read(text)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// sketch writes tasks as "1 2(2.1 2.2) 3<1", where < gives a dependency.
func sketch(tasks []*outline.Task) string {
	var parts []string
	for _, task := range tasks {
		part := task.ID
		for _, need := range task.DependsOn {
			if need.Task != nil {
				part += "<" + need.Task.ID
			}
		}
		if task.Subtasks != nil {
			part += "(" + sketch(task.Subtasks) + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestTasks(t *testing.T) {
	for text, want := range map[string]string{
		"# Phase 2: Billing\n## Phase 0 — a\n## Phase 1 — b\n### Task 1.1: c\n### Task 1.2: d":    "0 1(1.1 1.2)",
		"## Milestones\n### M0: a\n### M1: b\n## Changelog\n### P0 a\n### P1 b\n### P2 c":         "M0 M1",
		"## Work plan\n### 1a. x\n### 1b. y\n## Risks\n### 1. z\n### 2. z\n### 3. z":              "1A 1B",
		"## 第一阶段：准备\n## 第十二阶段：上线":                                                                 "1 12",
		"### ステップ１：準備\n### ステップ２：公開":                                                              "1 2",
		"### ✅ 1단계: 준비\n### 제2단계 배포":                                                              "1 2",
		"### Phase A: x\n### Phase B: y\n### Step a user takes":                                   "A B",
		"## 1. Parser\n- [ ] 1.1 a\n- [x] 1.2 b\n## 2. Tests\n- [ ] 2.1 c":                        "1(1.1 1.2) 2(2.1)",
		"# Tasks\n- [ ] T001 [P] a\n- [ ] T002 b (depends on T001)":                               "T001 T002<T001",
		"## Principles\n1. **Safe**\n2. **Small**\n3. **Fast**\n## Steps\n0. a\n1. b":             "0 1",
		"## Changes\n### `a.go`\n### `b.go`":                                                      "1 2",
		"## 1. Overview\n`a.go`\n## 2. Data model\n`b.go`":                                        "",
		"---\ntodos:\n  - id: a\n    content: x\n  - id: b\n    dependencies: [a]\n---\n# X":      "a b<a",
		"## Phase 1: a\n## Phase 2: b\n# Details\n## Phase 1: a, in full\n## Phase 2: b":          "1 2",
		"## Server\n### Step 1: Store\n### Step 2: Serve\n## Client\n### Step 1: Fetch":           "1 2 1",
		"### Step 1\n```markdown\n```sh\n### Step 7\n```\n### Step 8\n```\n### Step 2":            "1 2",
		"### Step 1\n```go\nopen\n### Step 2\n```go\nclosed\n```\n### Step 3":                     "1 2 3",
		"### Step 1\n<!--\n### Step 9\n-->\n### Step 2":                                           "1 2",
		"### ① a\n### ② b\n## 手順\n### ① a\n### ② b\n前提：①":                                         "1 2<1",
		"## 步骤\n### （一）a\n### （二）b\n前置：（一）\n依赖方：1":                                                "1 2<1",
		"## 待辦\n1、a\n2、b\n3.c\n2024 d":                                                            "1 2 3",
		"# T\n**1) a**\nx\n\n**2) b**":                                                            "1 2",
		"## 手順\n| No. | 作業 | 依存 |\n|-|-|-|\n| 1 | a | なし |\n| 2 | b | No.1 |":                     "1 2<1",
		"## Step 1\n## Step 2\n【依存】Step 1":                                                        "1 2<1",
		"## Phase 0\n### [0-1] a\n### [0-2] b\nDeps: [0-1]\n## Phase 1\n### [1-1] c\nDeps: [0-2]": "0(0-1 0-2<0-1) 1(1-1<0-2)",

		"### Task 1\nDependencies: none; blocks Task 2\n### Task 2\nDependencies: Task 1 (not Task 3)\n### Task 3\nDependencies: 2 new packages": "1 2<1 3",
		"### Task 1\nIt runs before Task 2.\n### Task 2\n### Task 3\n**Depends on:** Tasks 1 and 2\n### Task 4\n**Blocked by**: Task 1-3":        "1 2 3<1<2 4<1<2<3",
		"### Task 1\n### Task 2\n## Order\n| Task | Depends on |\n|-|-|\n| 1 | — |\n| 2 | 1 |":                                                   "1 2<1",
	} {
		if got := sketch(read(t, text).Tasks); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWhatIsDoneWithAFile(t *testing.T) {
	letters := map[outline.Intent]string{outline.Unsaid: "-", outline.Uses: "u", outline.Edits: "e", outline.Deletes: "d", outline.Creates: "c"}
	for text, want := range map[string]string{
		"- Modify: `a.go`, `b.go` and `c.go`\n- Test: `d.go`":                                "eee-",
		"Update the file src/a.go, then create `b.go`; see `c.go`":                           "ec-",
		"Add `a.go`. Add a field to `b.go`. Write the test in `c.go`.":                       "c-c",
		"Update the retry in `a.go`. Change `Charge` in `b.go`. Fix it as in the old `c.go`": "ee-",
		"`a.go`의 재시도 로직을 수정한다. `b.go`の`Charge`を変更する。`c.go`の例を参考にする。":                         "ee-",
		"Do not edit `a.go`. Update `b.go` if need be. Edit `c.go` (new)":                    "--c",
		"Create `a.go:1-50`. Add `b.go:41`. `c.go:4` (`func C`)를 삭제한다":                       "ced",
		"Rename `a.go` to `b.go`; `c.go` → `d.go`":                                           "dc-c",
		"**Files to modify:**\n- `a.go` — like `b.go`\n\n**New files:**\n- c.go":             "e-c",
		"### Files changed\n- `a.go`":                                                        "-",
		"| File | Action |\n|-|-|\n| `a.go` | Modify |\n| `b.go` | NEW |":                    "ec",
		"`a.go`를 수정하고 `b.go`를 삭제한다. `c.go`는 수정하지 않는다. `d.go` (신규)":                           "ed-c",
		"### 新規作成ファイル\n- `a.go`\n\n`b.go`を修正する。`c.go`は変更しない。":                                "ce-",
		"修改 `a.go`、`b.go`，新建 `c.go`。无需修改 `d.go`":                                             "eec-",
	} {
		var got strings.Builder
		for _, mention := range read(t, text).Mentions {
			got.WriteString(letters[mention.Intent])
		}
		if got.String() != want {
			t.Errorf("%q: got %s, want %s", text, got.String(), want)
		}
	}
}

func TestTheSymbolBesideACitation(t *testing.T) {
	for text, want := range map[string]string{
		"`Charge()` at `a.go:1`":                       "[Charge]",
		"`a.go:1` の `pay.Charge`":                      "[Charge ]",
		"`a.go:1` is called by `Charge`":               "[]",
		"| `FooBar`, `BarBaz` | `a.go:1`, `b.go:2` |":  "[ ]",
		"`FooBar` (`a.go:1`), and `BarBaz` (`b.go:2`)": "[FooBar BarBaz]",
	} {
		var got []string
		for _, mention := range read(t, text).Mentions {
			got = append(got, mention.Beside)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%q: got %q, want %s", text, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"---\ntodos:\n- id: a\n  dependencies: [a]\n---",
		"---\nralplan: 1\n---\n## Tasks\n### Task 1: x\n- **Files:** edit `a:1` (`b`)\n- **Done when:** y\n  - **Run:** `z`",
		"## 第一阶段：a\n1. 修改 `a.go` 第1行、[b](b.go#L2)。验收：c\n**依赖**：第二阶段",
		"## Tasks\n| # | Depends on |\n| T1 | T1-2 |\n- [ ] T001 Edit `A_b` in a/b.go:1 (depends on T2)",
		"### １단계\n`a.go`의 `B()`를 수정\n**목표:** 성능 개선\n```sh\nmake x",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		o, err := outline.Read(text)
		if err != nil {
			return
		}
		for _, task := range o.AllTasks() {
			if task.Line < 1 || task.Line > len(o.Lines) || len(task.Lines) == 0 {
				t.Errorf("%+v", task)
			}
		}
		for _, m := range o.Mentions {
			if digits := o.Lines[m.Row-1].Raw[m.Numbers.Start:m.Numbers.End]; digits != "" && strings.Trim(digits[:1], "0123456789") != "" {
				t.Errorf("the numbers of %+v are %q", m, digits)
			}
		}
	})
}
