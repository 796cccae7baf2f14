package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ralplan/internal/check"
	"ralplan/internal/git"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
)

func TestFixFollowsInsertedLines(t *testing.T) {
	files := shop()
	files["pay/charge.go"] = strings.Repeat("// Charge, soon\n", 30) + files["pay/charge.go"]
	r := open(t, files)
	saved := "\ufeff" + strings.ReplaceAll(example(t), "\n", "\r\n")
	wantOne(t, run(t, r, saved), "warning moved-citation: `func Charge` is at line 71")
	for text, want := range map[string]string{
		saved: strings.ReplaceAll(saved, "charge.go:41", "charge.go:71"),
		"`Charge()` (`charge.go#L41-L48`), `pay\\charge.go` line 41 (`Charge`), `pay/charge.go:2` (`return nil`)": "" +
			"`Charge()` (`charge.go#L71-L78`), `pay\\charge.go` line 71 (`Charge`), `pay/charge.go:2` (`return nil`)",
	} {
		if got := check.Fix(r, text); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestFixDoesNotGuessBetweenADefinitionAndACall(t *testing.T) {
	r := open(t, map[string]string{"a.go": strings.Repeat("\n", 30) + "func Charge() {}\n\nvar collect = Charge\n"})
	const text = "`Charge()` at `a.go:3`, and `a.go:4` (`Charge`)"
	if got := check.Fix(r, text); got != text {
		t.Errorf("got %s", got)
	}
	if got := describe(run(t, r, text).Findings); !strings.Contains(got, "warning moved-citation: `Charge` is defined at line 31, and is not at a.go:3") {
		t.Errorf("got %s", got)
	}
}

func TestAnchor(t *testing.T) {
	r := open(t, shop())
	bare := replace(t, example(t), " (`func Charge`)", "", " (`func Charge`)", "", " (`IdempotencyKey string`)", "", " (`read_timeout 30s`)", "")
	if got := check.Anchor(r, bare); got != example(t) {
		t.Errorf("got\n%s", got)
	}
}

func TestLocate(t *testing.T) {
	r := open(t, shop())
	for c, want := range map[plan.Citation]string{
		{Path: "charge.go", Line: 3, Anchor: "gw.Submit"}: "`pay/charge.go:47` (`gw.Submit`)",
		{Path: "./pay/charge.go:42"}:                      "`pay/charge.go:42`",
		{Path: "pay/charge.go", Line: 900}:                "pay/charge.go:900 is past the end of pay/charge.go, which has 52 lines",
		{Path: "pay/chrage.go", Line: 1}:                  "pay/chrage.go does not exist; did you mean `pay/charge.go`?",
		{Path: "", Line: 1}:                               " does not exist; give its path from the repository's root",
	} {
		found, err := check.Locate(r, c)
		got := found.String()
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%v: got %s, want %s", c, got, want)
		}
	}
}

func TestChanged(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	files := shop()
	root := open(t, files).Root()
	for _, args := range []string{"init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit -qm base"} {
		_, err := git.Run(t.Context(), root, strings.Fields(args)...)
		must(t, err)
	}
	must(t, os.WriteFile(filepath.Join(root, "pay/gateway.go"), []byte("// moved only\n"+files["pay/gateway.go"]), 0o644))
	must(t, os.WriteFile(filepath.Join(root, "pay/charge.go"), []byte(replace(t, files["pay/charge.go"], "== 0", "<= 0")), 0o644))
	must(t, os.Remove(filepath.Join(root, "deploy/proxy.conf")))
	r, err := repo.Open(root)
	must(t, err)
	var got []string
	for _, change := range check.Changed(t.Context(), r, replace(t, example(t), "3f2a91c", r.Head())) {
		got = append(got, fmt.Sprint(change.Citation.Place(), " ", change.Gone))
	}
	if want := "pay/charge.go:41 false, deploy/proxy.conf:9 true"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
