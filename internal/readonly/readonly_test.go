package readonly

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"
)

func commands(tb testing.TB, name string) []string {
	tb.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(content)), "\n")
}

func TestReadingIsProven(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("fewer commands are proven where the shell may be PowerShell")
	}
	for _, command := range append(commands(t, "reads.txt"), "git log \\\n  --oneline # recent") {
		if err := Prove(command); err != nil {
			t.Errorf("%s: %v", command, err)
		}
	}
}

func TestAllElseIsUnproven(t *testing.T) {
	for _, command := range append(commands(t, "unproven.txt"),
		"cat <<EOF\n$(rm f)\nEOF", "ls\nrm f", "ls # \\\nrm f", "echo \\\r\nrm f", "rg --p\\\nre ./x a", "sed 'p\nw f' a", strings.Repeat("(", 5000)) {
		for _, wrapped := range []string{command, "ls && " + command, "echo $(" + command + "\n)"} {
			if Prove(wrapped) == nil {
				t.Errorf("%q was proven", wrapped)
			}
		}
	}
}

func TestPowerShellsQuotingIsNoticed(t *testing.T) {
	for command, want := range map[string]bool{`echo "a\"; rm f; \""`: true, `echo 'a’; rm f; ‘'`: true, `echo a\;rm f`: true, `rg '\w+' src\pay`: false} {
		if differsInPowerShell(command) != want {
			t.Errorf("%s: want %v", command, want)
		}
	}
}

func TestCallsLooksThroughWrappers(t *testing.T) {
	for _, command := range []string{
		"ralplan approve", "ls && /opt/bin/ralplan 'appr'ove", `env A=b sh -c "cd x; ralplan approve"`, "echo $(timeout 5 RALPLAN.exe approve)",
	} {
		if !slices.ContainsFunc(Calls(command), func(call []string) bool { return slices.Equal(call, []string{"ralplan", "approve"}) }) {
			t.Errorf("%s: got %q", command, Calls(command))
		}
	}
	if calls := Calls(`make | grep "ralplan approve"`); len(calls) != 2 {
		t.Errorf("an argument was taken for a call: %q", calls)
	}
}

// Every proof rests on knowing an argument as the shell will pass it.
func TestWordsAgreeWithBash(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs bash")
	}
	pieces := rapid.SampledFrom([]string{"-", "a", "=", "'", `"`, `\`, "{", "}", ",", "..", "1", "*", "[", "]", "$", "$HOME", "\\\n", "한"})
	words := rapid.SliceOfN(pieces, 1, 7)
	var sources []string
	var known []word
	for seed := range 5000 {
		source := strings.Join(words.Example(seed), "")
		line := `printf '%s\1' ` + source + " ; echo -n '\x02'"
		script, err := parse(line)
		if err != nil || len(script.Stmts) != 2 {
			continue
		}
		if args := script.Stmts[0].Cmd.(*syntax.CallExpr).Args; len(args) == 3 && Prove("echo "+source+" ;") == nil {
			sources, known = append(sources, line), append(known, newWord(args[2]))
		}
	}
	cmd := exec.Command("bash")
	cmd.Dir, cmd.Env, cmd.Stdin = t.TempDir(), []string{"HOME=/h"}, strings.NewReader(strings.Join(sources, "\n"))
	output, err := cmd.Output()
	results := strings.Split(string(output), "\x01\x02")
	if err != nil || len(results) != len(sources)+1 || len(sources) < 1000 {
		t.Fatalf("%d results for %d words: %v", len(results), len(sources), err)
	}
	for i, w := range known {
		for got := range strings.SplitSeq(results[i], "\x01") {
			if w.exact && got != w.text || !w.splits && !strings.HasPrefix(got, w.text) {
				t.Errorf("%s: bash passes %q, and we expect %+v", sources[i], got, w)
			}
		}
	}
}

func FuzzProve(f *testing.F) {
	for _, command := range slices.Concat(commands(f, "reads.txt"), commands(f, "unproven.txt")) {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		if Prove(command) != nil {
			Calls(command)
			return
		}
		for _, call := range Calls(command) {
			if call[0] == "rm" && !strings.Contains(command, "xargs") && !strings.Contains(command, "command") {
				t.Errorf("%q was proven", command)
			}
		}
	})
}

func BenchmarkProve(b *testing.B) {
	for b.Loop() {
		if err := Prove(`git log --oneline -20 -- pay | rg -i retry | sed -n '1,5p'`); err != nil {
			b.Fatal(err)
		}
	}
}
