package evidence

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ralplan/internal/repo"
)

var shop = map[string]string{
	"README.md":              "# Shop\n\nPayments, failed payments, refunds and retries.\n",
	"pay/README.md":          "# Refunds\n\nMention refunds here.\n",
	"pay/charge.go":          "package pay\n\n// Charge takes a payment, and fails without retrying.\nfunc Charge() error { return post(maxAttempts) }\n",
	"pay/charge_test.go":     "package pay\n\n// A failed payment is not retried.\nfunc TestFailedPayment() { Charge() }\n",
	"pay/limits.go":          "package pay\n\nconst maxAttempts = 1\n",
	"pay/refund.go":          "package pay\n\nfunc Refund() {}\n",
	"vendor/x/retry.go":      "package x\n\n// Retry retries a failed payment.\nfunc Retry() {}\n",
	"web/util.py":            "def slug(): pass\n",
	"jobs/util.py":           "def nightly(): pass\n",
	"web/points.go":          "package web\n\n// 적립금을 계산한다\nfunc Sum() {}\n",
	"web/locales/ko.js":      "export default {a: '적립금 계산', b: '앱을 개선해줘'}\n",
	"web/session_store.ts":   "export class SessionStore {}\n",
	".github/workflows/ci.y": "jobs:\n  lint:\n",
	".env":                   "PAYMENT_RETRY=failed\n",
}

func open(tb testing.TB, files map[string]string) *repo.Repo {
	tb.Helper()
	dir := tb.TempDir()
	for name, content := range files {
		must(tb, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(tb, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	r, err := repo.Open(dir)
	must(tb, err)
	return r
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func TestBestFile(t *testing.T) {
	r := open(t, shop)
	for task, want := range map[string]string{
		"add retry for failed payments":                                "pay/charge.go",
		"raise max_attempts":                                           "pay/limits.go",
		"expire the session-store":                                     "web/session_store.ts",
		"pay/charge_test.go is flaky":                                  "pay/charge_test.go",
		"mention refunds in README.md.":                                "README.md",
		"add a lint job to the workflow":                               ".github/workflows/ci.y",
		"결제 실패 시 재시도 추가":                                               "pay/charge.go",
		"決済に失敗したらリトライする":                                               "pay/charge.go",
		"支付失败时重试":                                                      "pay/charge.go",
		"Ｒｅｆｕｎｄを直して":                                                   "pay/refund.go",
		"적립금 계산이 틀려요":                                                  "web/points.go",
		"Traceback:\n  File \"/srv/app/jobs/util.py\", line 1, in run": "jobs/util.py",
		`at C:\src\web\util.py:1`:                                      "web/util.py",
		"앱 좀 개선해줘":                                                     "",
		"もっと良くして":                                                      "",
		"please make it better":                                        "",
	} {
		files, err := Rank(t.Context(), r, task, 1)
		must(t, err)
		if got := append(files, File{})[0].Path; got != want {
			t.Errorf("%q: got %q, want %q", task, got, want)
		}
	}
}

func TestOpeningShowsThePartThatMatters(t *testing.T) {
	filler := strings.Repeat("\tcount = count + 1 // nothing of note\n", 400)
	files := map[string]string{"big.go": filler + "func flushLedger() {}\n" + filler + "\tcrash()\n" + filler}
	for i := range 40 {
		files[fmt.Sprintf("user%d.go", i)] = "\tflushLedger()\n" + filler[:5000]
	}
	r := open(t, files)
	for task, want := range map[string]string{"flushLedger loses rows": "401\tfunc flushLedger", "panic at big.go:802": "802\t\tcrash()"} {
		lookups, err := Opening(t.Context(), r, task)
		must(t, err)
		all := ""
		for _, lookup := range lookups {
			shown, err := r.Look(t.Context(), lookup)
			must(t, err)
			all += shown
		}
		if lookups[0].String() != "list" || !strings.Contains(all, want) || len(all) > openingSize {
			t.Errorf("%q: %d bytes from %v", task, len(all), lookups)
		}
	}
}

func TestOpeningWithNoMatchIsAMapAndTheReadme(t *testing.T) {
	lookups, err := Opening(t.Context(), open(t, shop), "앱 좀 개선해줘")
	if got := fmt.Sprint(lookups); err != nil || got != "[list read README.md:1-60]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestFormsOfAWordMeet(t *testing.T) {
	for _, family := range []string{
		"retry retries retried retrying", "validate validation validator validating", "log logs logging logged logger",
		"parse parser parsing parsed", "key keys", "class classes", "pay payment payments", "cache caches caching cached", "copy copies copied",
	} {
		words := strings.Fields(family)
		for _, w := range words {
			if hits, _ := newQuery(w).match(family, false); len(hits) != len(words) {
				t.Errorf("%s finds %d of %q", w, len(hits), family)
			}
		}
	}
	if got := strings.Fields(translate("블로그 결제실패 サポート ログ")); !slices.Equal(got, []string{"블로그", "charge", "payment", "fail", "サポート", "log"}) {
		t.Errorf("the translation is %q", got)
	}
	if got := split("parseHTTP2Frame_IDs"); !slices.Equal(got, []string{"parse", "http2", "frame", "ids"}) {
		t.Errorf("the words are %q", got)
	}
}

func FuzzRank(f *testing.F) {
	f.Add("결제 retry at a/b.go:12\nmaxAttempts \xff")
	f.Add(strings.Repeat("aB1_ x-y ", 300))
	r := open(f, shop)
	f.Fuzz(func(t *testing.T, task string) {
		files, err := Rank(t.Context(), r, task, 20)
		must(t, err)
		for i, file := range files {
			if file.Path == ".env" || !(file.Score <= files[max(i-1, 0)].Score) {
				t.Errorf("%q gave %v", task, files)
			}
		}
	})
}
