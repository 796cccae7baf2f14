package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ralplan/internal/check"
	"ralplan/internal/repo"
)

// shop is the repository that the sound plans are written against.
func shop() map[string]string {
	at := func(line int, code string) string { return strings.Repeat("//\n", line-1) + code }
	return map[string]string{
		"pay/charge.go": at(41, "func Charge(o Order) error {\n\tif o.Total == 0 {\n\t\treturn nil\n\t}\n\tgw := get_api_client()\n\tdefer gw.Close()\n"+
			"\treturn gw.Submit(o)\n}\n\nfunc ChargeAll() error {\n\treturn nil\n}\n"),
		"pay/gateway.go":        at(18, "\tIdempotencyKey string\n\nfunc get_api_client() *Gateway {\n\treturn nil\n}\n"),
		"pay/charge_test.go":    "package pay\n",
		"shop/checkout_test.go": "package shop\n",
		"deploy/proxy.conf":     at(9, "read_timeout 30s;\n"),
		"docs/결제.md":            "# 결제\n",
		"Makefile":              "test lint: deps\n\tgo test ./...\n",
		"package.json":          `{"scripts": {"test:unit": "node --test"}}`,
	}
}

func open(tb testing.TB, files map[string]string) *repo.Repo {
	tb.Helper()
	dir := tb.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		must(tb, os.MkdirAll(filepath.Dir(path), 0o755))
		must(tb, os.WriteFile(path, []byte(content), 0o644))
	}
	r, err := repo.Open(dir)
	must(tb, err)
	return r
}

func read(tb testing.TB, path string) string {
	tb.Helper()
	content, err := os.ReadFile(path)
	must(tb, err)
	return string(content)
}

func example(tb testing.TB) string {
	tb.Helper()
	return read(tb, "../plan/testdata/example.md")
}

func run(tb testing.TB, r *repo.Repo, text string) check.Report {
	tb.Helper()
	report, err := check.Plan(tb.Context(), r, text, check.Options{})
	must(tb, err)
	return report
}

func describe(findings []check.Finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s %s: %s; %s", f.Severity, f.Rule, f.Message, f.Fix))
	}
	return strings.Join(lines, "\n")
}

// wantOne checks that there is just one finding, which matches "start … piece … piece".
func wantOne(tb testing.TB, report check.Report, want string) {
	tb.Helper()
	got := describe(report.Findings)
	pieces := strings.Split(want, " … ")
	ok := len(report.Findings) == min(len(want), 1) && strings.HasPrefix(got, pieces[0])
	for _, piece := range pieces {
		ok = ok && strings.Contains(got, piece)
	}
	if !ok {
		tb.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// replace changes the first occurrence of each old text, which must be there.
func replace(tb testing.TB, text string, oldAndNew ...string) string {
	tb.Helper()
	for i := 0; i < len(oldAndNew); i += 2 {
		if !strings.Contains(text, oldAndNew[i]) {
			tb.Fatalf("the plan has no %q", oldAndNew[i])
		}
		text = strings.Replace(text, oldAndNew[i], oldAndNew[i+1], 1)
	}
	return text
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
