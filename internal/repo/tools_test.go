package repo_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"ralplan/internal/repo"
)

func TestToolOutput(t *testing.T) {
	r := open(t, folder(t, files{
		"go.mod": "", "pay/charge.go": "package pay\n\nfunc Charge() {}\n", "shop/web/cart.go": "\tpay.Charge()\n", "a b.md": "Charge\n", "x\n9\ty": "Charge",
	}))
	for _, test := range []struct{ tool, args, want string }{
		{"list", `{"path":null}`, "list\n./: \"a b.md\" go.mod \"x\\n9\\ty\"\npay/: charge.go\nshop/web/: cart.go\n"},
		{"list", `{"path":"c*.go"}`, "list c*.go\npay/: charge.go\nshop/web/: cart.go\n"},
		{"read", `{"path":"./pay/charge.go","from":2,"to":90}`, "pay/charge.go:2-3 of 3\n2\t\n3\tfunc Charge() {}\n"},
		{"read", `{"path":"go.mod"}`, "go.mod is empty\n"},
		{"search", `{"pattern":"charge\\(","ignore_case":true,"glob":"shop/"}`, "search /charge\\(/i in shop/\nshop/web/cart.go\n1\tpay.Charge()\n"},
		{"symbol", `{"name":"Charge"}`, "symbol Charge\n1 definition:\npay/charge.go\n3\tfunc Charge() {}\n" +
			"3 uses:\nshop/web/cart.go\n1\tpay.Charge()\na b.md\n1\tCharge\n\"x\\n9\\ty\"\n1\tCharge\n"},
	} {
		if got := look(t, r, test.tool, test.args); got != test.want {
			t.Errorf("%s %s:\n got %q\nwant %q", test.tool, test.args, got, test.want)
		}
	}
	for _, test := range []struct{ tool, args, want string }{
		{"write", `{}`, "there is no tool"},
		{"read", `{}`, "give the path"},
		{"read", `{"file":"a"}`, `unknown field "file"`},
		{"read", `{"path":"charge.go"}`, "did you mean pay/charge.go?"},
		{"read", `{"path":"pay"}`, "it is a folder"},
		{"read", `{"path":"pay/charge.go","from":9}`, "has 3 lines"},
		{"search", `{"pattern":"Charge("}`, "RE2"},
		{"search", `{"pattern":"a","glob":"../*"}`, "outside"},
		{"search", `{"pattern":"a","glob":"["}`, "glob is not valid"},
		{"symbol", `{"name":"` + strings.Repeat("a", 5000) + `"}`, "longer than"},
	} {
		wantText(t, look(t, r, test.tool, test.args), "error: ", test.want)
	}
}

func TestOutputIsBoundedAndSaysHowToGoOn(t *testing.T) {
	content := files{"long.go": strings.Repeat("use("+strings.Repeat("한", 900)+")\n", 200)}
	for i := range 700 {
		content[fmt.Sprintf("%s%d/a.go", strings.Repeat("d", 60), i)] = "use()\n"
	}
	r := open(t, committed(t, content))
	for _, test := range []struct{ tool, args, want string }{
		{"list", `{}`, "list a folder or a glob"},
		{"list", `{"path":"*.go"}`, "list a folder or a glob"},
		{"read", `{"path":"long.go"}`, "(read from 13 for the rest)"},
		{"search", `{"pattern":"use"}`, "narrow the pattern"},
		{"symbol", `{"name":"use"}`, "900 uses"},
		{"history", `{"commit":"HEAD"}`, "give a path for the rest"},
	} {
		got := look(t, r, test.tool, test.args)
		wantText(t, got, test.want)
		if len(got) > 30_000 || !utf8.ValidString(got) {
			t.Errorf("%s gave %d bytes", test.tool, len(got))
		}
	}
}

func TestLookupsThatMeanTheSameAreEqual(t *testing.T) {
	for want, lookups := range map[string][]repo.Lookup{
		"read a/b.go":      {repo.ReadLookup("a/b.go", 0, 0), {Tool: "read", Args: json.RawMessage(`{"to":null,"from":1,"path":"./a//b.go"}`)}},
		"read a/b.go:1-80": {repo.ReadLookup("a/b.go", 0, 80), repo.ReadLookup("a/b.go", 1, 80)},
		"read a/b.go:5-":   {repo.ReadLookup("a/b.go", 5, 0)},
		"list":             {repo.ListLookup("."), {Tool: "list"}},
	} {
		for _, lookup := range lookups {
			if lookup.String() != want {
				t.Errorf("%s is %q, want %q", lookup.Args, lookup, want)
			}
		}
	}
	if path, from, to, ok := repo.ReadLookup("./a.go", 0, 9).Span(); path != "a.go" || from != 1 || to != 9 || !ok {
		t.Errorf("the span is %s:%d-%d, %t", path, from, to, ok)
	}
}
