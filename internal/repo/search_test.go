package repo_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ralplan/internal/repo"
)

// A search equals the plain regular expression over what read shows. So the
// filter by literals loses nothing, and no pattern can probe a secret.
func TestSearchSeesExactlyTheRedactedLines(t *testing.T) {
	r := open(t, folder(t, files{
		"a.go":   "func Retry(ctx) {\r\n\treadTimeout := 5\r\n\r\n\tt := \"" + token + "\" // RETRY Écrit\r\n}",
		"b.yaml": "password: hunter2\nname: A_SECRET\nvalue: hunter2\nlist: [red]\n결제 재시도\n",
		"c.txt":  "x\n" + begin + "\n" + keyLine + "\n" + end + "\nretry\n",
		"d.txt":  "世界𠀀 []x\n\xb0\xa1retry\n" + strings.Repeat("t", 80),
	}))
	paths, err := r.Files()
	must(t, err)
	pieces := rapid.SampledFrom([]string{
		"retry", "Retry", "Timeout", "hunter", "hunter3", "ghp_Z", "MIIE", "redacted", "RED", `\[`, `\]`, `: \[r`, `d\]"`, "écrit", "결제",
		"|", "|", ".*", `\w+`, `\b`, "^", "$", "(?:t|x)", "(e)+", "r?", " ", "(?i:RE)", "[a-f]", "t{2}",
		`[a-z]{6}\d`, `\w{8}`, `\w{9,}`, `[A-Z]{2,4}`, `\W[a-z]`, `[\[\]]`, `\S`, `[^a-z]`, `\p{Hangul}{2}`, `\pL`, `[é世]`, `\p{Han}+`, `\x{fffd}`,
		`(?:\d|red)`, `(?:re|ry){2}`, `(?:x|t){0}`, `\w{70}`, `\[\]`,
	})
	rapid.Check(t, func(t *rapid.T) {
		q := repo.Query{Pattern: strings.Join(rapid.SliceOfN(pieces, 1, 4).Draw(t, "pattern"), ""), IgnoreCase: rapid.Bool().Draw(t, "fold")}
		pattern := regexp.MustCompile(map[bool]string{true: "(?i)"}[q.IgnoreCase] + q.Pattern)
		var want []repo.Match
		for _, path := range paths {
			lines, _ := r.Lines(path)
			for i, line := range lines {
				if pattern.MatchString(line) {
					want = append(want, repo.Match{Path: path, Line: i + 1, Text: line})
				}
			}
		}
		if got, err := r.Search(t.Context(), q); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}

func FuzzSearch(f *testing.F) {
	f.Add(`(?i)\bretry|[a-z]{8}\]|\p{Han}{2}`, "Retry\r\npassword: hunter2\n世界\xff")
	f.Add(`(?:\d{2}|é)+x?\W`, "12 é!\n")
	f.Fuzz(func(t *testing.T, source, content string) {
		pattern, err := regexp.Compile(source)
		if err != nil || source == "" || len(source) > 200 || strings.ContainsAny(content, "\u017f\u212a") {
			t.Skip()
		}
		r := open(t, folder(t, files{"a.yaml": "\n" + content}))
		lines, _ := r.Lines("a.yaml")
		want := slices.DeleteFunc(lines, func(line string) bool { return !pattern.MatchString(line) })
		if got, err := r.Search(t.Context(), repo.Query{Pattern: source, Limit: len(want) + 1}); err != nil || len(got) != len(want) {
			t.Errorf("got %v, %v; want %q", got, err, want)
		}
	})
}

func TestSearchStopsAtTheFirstMatches(t *testing.T) {
	content := files{}
	for i := range 400 {
		content[fmt.Sprintf("d%d/f%03d.go", i/100, i)] = "hit\n"
	}
	r := open(t, folder(t, content))
	for glob, want := range map[string]string{"": "d0/f069.go", "d2": "d2/f269.go", "f3*.go": "d3/f369.go", "d[13]/*.go": "d1/f169.go"} {
		matches, err := r.Search(t.Context(), repo.Query{Pattern: "hit", Glob: glob, Limit: 70})
		if err != nil || len(matches) != 70 || matches[69].Path != want {
			t.Errorf("%q: %v, %v", glob, matches, err)
		}
	}
}

func TestTellsDefinitionsFromUses(t *testing.T) {
	definitions := []string{
		"func Pay(a int) error {", "func (c *Client) Pay(a int) {", "type Pay struct {", "var Pay Func", "    async def Pay(self):", "class Pay(Base):",
		"Pay = 3", "export const Pay = async () => {", "  async Pay(id: string): Promise<void> {", "  Pay(id) {", "pub(crate) fn Pay<T>(a: T) {",
		"pub struct Pay;", "    public static List<Order> Pay(int a) {", "static int *Pay(void)", "void Client::Pay(int a) {", "#define Pay 1",
		"  def self.Pay", "CREATE TABLE Pay (",
	}
	uses := []string{
		"\treturn Pay(1)", "\tx := Pay(1)", "\tif Pay(1) {", "\tc.Pay(1)", "  Pay(1);", "// func Pay is old", "from a import Pay", "\tdefer Pay()",
		"struct Pay *p;", "  await Pay(1)", "    Client::Pay(1)", "impl Pay for X {", "# def Pay():", "\tPay(func() {", "func Other(p Pay) {",
	}
	r := open(t, folder(t, files{
		"a.go": strings.Join(definitions, "\n"), "b.go": strings.Join(uses, "\n"), "c.go": "Payment rePay Pay_x", "d.md": "func Pay()",
	}))
	symbol, err := r.Symbol(t.Context(), "client.Pay()")
	must(t, err)
	texts := func(matches []repo.Match) (lines []string) {
		for _, match := range matches {
			lines = append(lines, match.Text)
		}
		return lines
	}
	if got := texts(symbol.Definitions); !slices.Equal(got, definitions) {
		t.Errorf("the definitions are\n%s", strings.Join(got, "\n"))
	}
	if got := texts(symbol.Uses); !slices.Equal(got, append(uses, "func Pay()")) {
		t.Errorf("the uses are\n%s", strings.Join(got, "\n"))
	}
	wantText(t, look(t, r, "symbol", `{"name":"Payment"}`), "1 use:")
	wantText(t, look(t, r, "symbol", `{"name":"absent"}`), "0 uses:")
}
