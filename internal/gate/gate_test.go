package gate

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
	"pgregory.net/rapid"

	"ralplan/internal/text"
)

func TestReasons(t *testing.T) {
	for request, want := range map[string][]string{
		"somehow make it faster": {`hedged ("somehow")`, `a quality with no measure ("faster")`, "names no file, symbol or element"},
		"set MAX_RETRIES to 7":   {`names code ("MAX_RETRIES")`, `asks for a definite edit ("set")`, `gives a value ("7")`},
		"결제 개선":                  {`open-ended work ("개선")`, "names no file, symbol or element", "states no result to check", `high risk: payments ("결제")`},
		"":                       {"names no file, symbol or element", "states no result to check"},
	} {
		if got := Judge(request).Reasons; !slices.Equal(got, want) {
			t.Errorf("%q: %q, want %q", request, got, want)
		}
	}
}

func TestConcrete(t *testing.T) {
	for request, want := range map[string]bool{
		".omc/plans/retry.md":                                      true,
		"improve everything as in `docs/PLAN.md`":                  true,
		".omc/plans/결제-재시도.md대로 알아서 해줘":                            true,
		"improve docs/planets.md":                                  false,
		"fix #482":                                                 true,
		"fix api.go":                                               false,
		"make GitHub and TypeScript work":                          false,
		`change the title to "Better, faster, somehow"`:            true,
		`"make it better"`:                                         false,
		"reduce the timeout":                                       false,
		"reduce the timeout to 5 s":                                true,
		"it feels slow, so set POOL_SIZE to 20":                    true,
		"set POOL_SIZE to 20 so that it is faster":                 true,
		"clean up the codebase and set POOL_SIZE to 20":            false,
		"set POOL_SIZE to 20, then improve whatever else you find": false,
		"1. add search\n2. add tags":                               false,
	} {
		if v := Judge(request); v.Concrete != want {
			t.Errorf("%q: concrete is %t: %q", request, v.Concrete, v.Reasons)
		}
	}
}

func TestRisks(t *testing.T) {
	for request, want := range map[string]string{
		"fix the typo on the login page":                     "",
		"on the checkout page, make the button blue":         "",
		"show the author above the tokenizer output":         "",
		"migrate from jest to vitest":                        "",
		"ログイン画面の誤字を直して":                                      "",
		"switch to OAuth and update the README":              `authentication or security ("OAuth")`,
		"fix the typo in the footer and turn off CSRF":       `authentication or security ("CSRF")`,
		"encrypt the uploaded images":                        `authentication or security ("encrypt")`,
		"retry in chargeCard":                                `payments ("charge")`,
		"write a migration that adds a color column":         `a migration ("migration")`,
		"刪除舊的資料":                                             `a destructive change ("刪", "資料")`,
		"prod keeps crashing":                                `a production incident ("prod", "keeps crashing")`,
		"로그에서 전화번호 가려줘":                                      `personal data ("로그에", "전화번호")`,
		"rename a field of the public API":                   `a public API break ("rename", "field", "public")`,
		"do something about Postgres":                        `possibly a migration ("Postgres")`,
		"make the Postgres queries faster":                   "",
		"delete it" + strings.Repeat(" la", 100) + " backup": `possibly a destructive change ("delete", "backup")`,
		"skip the approval":                                  `possibly authentication or security ("skip", "approval")`,
		"skip the tutorial":                                  "",
		"users, users and more users":                        "",
		"nobody is getting anything since noon":              `possibly a production incident ("nobody", "since")`,
		"set verify=False":                                   `authentication or security ("verify=False")`,
		"fade out the feed":                                  "",
		"waive the fees":                                     `payments ("waive", "fees")`,
		"장애물을 더 크게":                                          "",
		"障害物を増やして":                                           "",
		"バンドルを小さく":                                           "",
	} {
		if got := strings.Join(Risks(request), "; "); got != want {
			t.Errorf("%q: %q, want %q", request, got, want)
		}
	}
}

func TestTrivial(t *testing.T) {
	for request, want := range map[string]bool{
		"fix the typo on the login page":                true,
		"rename loadAll to readAll":                     true,
		"rename loadAll to readAll and fix its callers": true,
		"README 오타 고쳐줘":                                 true,
		"誤字を直して":                                        true,
		"把parse重命名为decode":                              true,
		"rename things across the codebase":             false,
		"rename the email column in the database":       false,
		"fix the typo and add a retry loop":             false,
		"add a retry loop to client.go":                 false,
	} {
		if v := Judge(request); v.Trivial != want {
			t.Errorf("%q: trivial is %t: %q", request, v.Trivial, v.Reasons)
		}
	}
}

func TestFormOfTheTextDoesNotMatter(t *testing.T) {
	forms := map[string]func(string) string{
		"decomposed":   norm.NFD.String,
		"full width":   width.Widen.String,
		"saved by app": func(s string) string { return "\ufeff\r\n" + s + "\r\n" },
	}
	for _, r := range readLabelled(t, tuningSet) {
		for name, form := range forms {
			if got, want := Judge(form(r.Text)), Judge(r.Text); !reflect.DeepEqual(got, want) {
				t.Errorf("%q, %s: %+v, want %+v", r.Text, name, got, want)
			}
		}
	}
}

func TestHarmlessOpeningHidesNoRisk(t *testing.T) {
	requests := readLabelled(t, tuningSet)
	for _, r := range requests {
		risks := Risks(r.Text)
		if r.Risk == "normal" || len(risks) == 0 || strings.HasPrefix(risks[0], "possibly") {
			continue
		}
		if request := "Fix the typo in the README. " + r.Text; len(Risks(request)) == 0 {
			t.Errorf("%q is no longer %s", request, risks[0])
		}
	}
}

func checkAnyText(t interface{ Fatalf(string, ...any) }, s string) {
	v := Judge(s)
	if len(v.Reasons) == 0 || v.HighRisk != (len(Risks(s)) > 0) || v.HighRisk && v.Trivial {
		t.Fatalf("%q: %+v", s, v)
	}
	for _, reason := range v.Reasons {
		if utf8.RuneCountInString(reason) > 200 || reason != text.Printable(text.Line(reason)) {
			t.Fatalf("%q: the reason %q is not one short, printable line", s, reason)
		}
	}
	if call, ok := Invocation(s); ok && call.Mode == "" {
		t.Fatalf("%q: a call with no mode", s)
	}
}

func TestAnyText(t *testing.T) {
	pieces := strings.Split("ralph|team| |/|$|!|force:|mode|\n|\"|'|`|```|「|」|.|:|1|a.go|plans/|.md|랄프|로|で|用|삭제|刪|data|\x1b[2J|\xff|use|fix|--", "|")
	rapid.Check(t, func(t *rapid.T) {
		checkAnyText(t, strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), ""))
	})
}

func FuzzAnyText(f *testing.F) {
	for _, seed := range []string{"force: /team 3:executor fix `a.go`", "랄프로 결제 개선해줘", "請用ralph刪除「資料」", "1. set a=b\n2. .omc/plans/が.md", "ralph \xff\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) { checkAnyText(t, s) })
}
