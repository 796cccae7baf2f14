package check_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"ralplan/internal/check"
)

// tongue is how one language words a plan. Each %s is a file, a symbol or a number.
type tongue struct {
	goalHeading, tasksHeading, verifyHeading, unit, depends, criteria, workColumn string
	goal, vague, title, edit, create, criterion, onError, later                   string
}

var tongues = map[string]tongue{
	"en": {
		"Goal", "Implementation Steps", "Verification", "Step %s", "Depends on", "Acceptance", "Work",
		"An order is billed once in 100 runs.", "Improve performance.", "Send the key", "Modify %s.", "Create %s.",
		"two calls make one charge", "On a timeout, return the last error.", "The key format is TBD.",
	},
	"ko": {
		"목표", "구현 단계", "검증", "%s단계", "선행 작업", "수용 기준", "내용",
		"주문 100건이 모두 한 번만 청구된다.", "성능을 개선한다.", "키 전송", "%s 파일을 수정한다.", "%s를 생성한다.",
		"두 번 호출해도 한 번만 청구된다", "실패하면 마지막 오류를 반환한다.", "키 형식은 추후 결정.",
	},
	"ja": {
		"目的", "実装手順", "動作確認", "ステップ%s", "依存", "受入条件", "内容",
		"100件の注文がすべて1回だけ請求される。", "パフォーマンスを向上させる。", "キーの送信", "%sを修正する。", "%sを新規作成する。",
		"2回呼んでも請求は1回", "失敗時は最後のエラーを返す。", "キーの形式は未定。",
	},
	"zh": {
		"目标", "实施步骤", "验证", "第%s步", "依赖", "验收标准", "内容",
		"100 个订单都只扣款一次。", "优化性能。", "发送幂等键", "修改 %s。", "新建 %s。",
		"调用两次只扣款一次", "失败时返回最后的错误。", "键的格式待定。",
	},
}

type step struct{ work, needs, criterion string }

// sketch is a plan before it is laid out.
type sketch struct {
	tongue
	steps   []step
	command string
}

func soundSketch(t tongue) sketch {
	return sketch{t, []step{
		{fmt.Sprintf(t.edit, "`pay/charge.go:41` (`func Charge`)"), "", t.criterion},
		{fmt.Sprintf(t.create, "`pay/errors.go`"), "1", t.criterion},
		{fmt.Sprintf(t.edit, "`pay/errors.go`") + " " + fmt.Sprintf(t.edit, "`docs/결제.md`"), "2", t.criterion},
	}, "make lint"}
}

var layouts = map[string]func(s sketch, number string, t step) string{
	"headings": func(s sketch, number string, t step) string {
		return fmt.Sprintf("### %s: %s\n\n%s\n\n", s.name(number), s.title, t.work) +
			optional("**"+s.depends+":** %s\n\n", s.name(t.needs)) + optional("**"+s.criteria+"：**\n- [ ] %s\n\n", t.criterion)
	},
	"list": func(s sketch, number string, t step) string {
		return fmt.Sprintf("%s. %s\n", number, t.work) + optional("   - "+s.depends+": %s\n", t.needs) + optional("   - "+s.criteria+": %s\n", t.criterion)
	},
	"bold": func(s sketch, number string, t step) string {
		return fmt.Sprintf("**%s — %s**\n- %s\n", s.name(number), s.title, t.work) +
			optional("- "+s.depends+"：%s\n", s.name(t.needs)) + optional("- **"+s.criteria+"**: %s\n", t.criterion) + "\n"
	},
	"table": func(s sketch, number string, t step) string {
		row := fmt.Sprintf("| T%s | %s | %s | %s |\n", number, t.work, cmp.Or(optional("T%s", t.needs), "-"), t.criterion)
		if number == "1" {
			return fmt.Sprintf("| ID | %s | %s | %s |\n|---|---|---|---|\n", s.workColumn, s.depends, s.criteria) + row
		}
		return row
	},
}

func (t tongue) name(number string) string { return optional(t.unit, number) }

func optional(format, value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf(format, value)
}

func (s sketch) write(layout string) string {
	text := fmt.Sprintf("# %s\n\n## %s\n\n%s\n\n## %s\n\n", s.title, s.goalHeading, s.goal, s.tasksHeading)
	for i, t := range s.steps {
		if i == 0 {
			t.work += " " + s.onError
		}
		text += layouts[layout](s, fmt.Sprint(i+1), t)
	}
	return text + optional("\n## "+s.verifyHeading+"\n\n```sh\n%s\n```\n", s.command)
}

var faults = []struct {
	rule  string
	plant func(*sketch)
}{
	{"", func(*sketch) {}},
	{"no-tasks", func(s *sketch) { s.steps = nil }},
	{"vague-goal", func(s *sketch) { s.goal = s.vague }},
	{"no-file-reference", func(s *sketch) { s.steps[2].work = s.title }},
	{"no-file-reference", func(s *sketch) { s.steps[0].work, s.steps[1].work, s.steps[2].work = s.title, s.title, s.title }},
	{"no-acceptance", func(s *sketch) { s.steps[1].criterion = "" }},
	{"no-acceptance", func(s *sketch) { s.steps[0].criterion, s.steps[1].criterion, s.steps[2].criterion = "", "", "" }},
	{"no-error-handling", func(s *sketch) { s.onError = "" }},
	{"no-verification", func(s *sketch) { s.command = "" }},
	{"dependency-cycle", func(s *sketch) { s.steps[0].needs = "3" }},
	{"unknown-dependency", func(s *sketch) { s.steps[2].needs = "9" }},
	{"placeholder", func(s *sketch) { s.steps[1].work += " " + s.later }},
	{"bloat", func(s *sketch) { s.command += strings.Repeat("\ngo vet ./pay", 200) }},
	{"missing-file", func(s *sketch) { s.steps[0].work = fmt.Sprintf(s.edit, "`pay/refund.go`") }},
	{"missing-file", func(s *sketch) { s.steps[0].work = "`pay/refund.go:7`" }},
	{"line-out-of-range", func(s *sketch) { s.steps[0].work = fmt.Sprintf(s.edit, "`pay/charge.go:410`") }},
	{"moved-citation", func(s *sketch) { s.steps[0].work = fmt.Sprintf(s.edit, "`Charge()` (`pay/charge.go:11`)") }},
	{"wrong-anchor", func(s *sketch) { s.steps[0].work = fmt.Sprintf(s.edit, "`pay/charge.go:41` (`func Bill`)") }},
	{"unknown-symbol", func(s *sketch) { s.steps[0].work += " " + fmt.Sprintf(s.edit, "`get_client`") }},
	{"missing-target", func(s *sketch) { s.command = "make verify" }},
}

// eachPlanted calls visit with a plan for each language, layout and fault.
func eachPlanted(visit func(name, rule, text string)) {
	for language, t := range tongues {
		for layout := range layouts {
			for _, fault := range faults {
				s := soundSketch(t)
				fault.plant(&s)
				visit(language+" "+layout, fault.rule, s.write(layout))
			}
		}
	}
}

func TestEachPlantedFaultGivesItsOneFinding(t *testing.T) {
	r := open(t, shop())
	eachPlanted(func(name, rule, text string) {
		report := run(t, r, text)
		var got []string
		for _, f := range report.Findings {
			got = append(got, f.Rule)
		}
		if strings.Join(got, " ") != rule || rule != "no-tasks" && len(report.Tasks) != 3 {
			t.Errorf("%s: want %q, got %d tasks and %q", name, rule, len(report.Tasks), describe(report.Findings))
		}
	})
}

func TestAPlanSavedAnotherWayGivesTheSameFindings(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	outsideCode := func(change func(string) string) func(string) string {
		return func(s string) string {
			spans, parts := code.FindAllString(s, -1), code.Split(s, -1)
			for i, span := range spans {
				parts[i] = change(parts[i]) + span
			}
			return strings.Join(parts[:len(spans)], "") + change(parts[len(spans)])
		}
	}
	ways := map[string]func(string) string{
		"CRLF":       strings.NewReplacer("\n", "\r\n").Replace,
		"BOM":        func(s string) string { return "\ufeff" + s },
		"upper case": outsideCode(strings.ToUpper),
		"lower case": outsideCode(strings.ToLower),
		"path case":  strings.NewReplacer("`pay/", "`Pay/", "charge.go", "Charge.GO").Replace,
		"no-break spaces": func(s string) string {
			return regexp.MustCompile(`(?m)^#.*`).ReplaceAllStringFunc(s, strings.NewReplacer(" ", "\u00a0").Replace)
		},
		"decomposed":  norm.NFD.String,
		"backslashes": strings.NewReplacer("`pay/", "`pay\\", "`docs/", "`.\\docs\\").Replace,
	}
	r := open(t, shop())
	same := func(a, b check.Finding) bool {
		return a.Rule == b.Rule && a.Severity == b.Severity && a.Line == b.Line
	}
	compare := func(name, rule, text string) {
		want := run(t, r, text)
		for way, save := range ways {
			if got := run(t, r, save(text)); !slices.EqualFunc(got.Findings, want.Findings, same) || len(got.Tasks) != len(want.Tasks) {
				t.Errorf("%s, %s, with %s: got %q", name, rule, way, describe(got.Findings))
			}
		}
	}
	eachPlanted(compare)
	compare("our own", "", example(t))
	compare("our own", "moved-citation", replace(t, example(t), "gateway.go:18", "gateway.go:3"))
}
