package e2e

import (
	"strings"
	"testing"
)

func TestCheck(t *testing.T) { runScripts(t, "check", nil) }

const planWithACitation = "# Retry\n\n## Steps\n\n1. Edit `pay.go:1` (`func Charge`), so that an error is retried.\n   - Acceptance: one charge\n\n" +
	"## Verification\n\n`go test ./...`\n"

func TestCheckFixTouchesNoOtherByte(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	saved := func(text string) string {
		return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") + "\u1112\u1161\u11ab \t"
	}
	s.write("pay.go", strings.Repeat("\n", 30)+"func Charge() {}\n")
	s.write("plan.md", saved(planWithACitation))
	s.ralplan("check", "plan.md").wantExit(0).wantOutput("`func Charge` is at line 31", "[moved-citation]")
	s.ralplan("check", "--fix", "plan.md").wantExit(0).wantOutput("no findings; moved citations were corrected")
	if got, want := s.read("plan.md"), saved(strings.Replace(planWithACitation, "pay.go:1", "pay.go:31", 1)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCheckNamesWhyAFileCannotBeRead(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("pay.go", "func Charge() {}\n")
	s.write("sound.md", planWithACitation)
	s.write("folder/a.md", "")
	s.ralplan("check", "folder").wantExit(2).wantOutput("it is a folder")
	s.ralplan("check", "absent.md").wantExit(2).wantOutput("absent.md")
	for content, cause := range map[string]string{
		"": "it is empty", " \r\n": "it is empty", "PK\x03\x04\x00": "binary", "# \xb0\xe8\xc8\xb9": "not UTF-8",
		"---\nralplan: 2\n---\n": "upgrade ralplan", strings.Repeat("x", 5<<20): "larger than the limit",
		strings.Repeat("x\n", 100_001): "more than 100000 lines", strings.Repeat("`a.go` ", 100_001): "more than 100000 times",
	} {
		s.write("plan.md", content)
		s.ralplan("check", "plan.md", "sound.md").wantExit(2).wantOutput("plan.md: ", cause, "sound.md: 1 task, no findings")
	}
}
