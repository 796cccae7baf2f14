package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestContext(t *testing.T) { runScripts(t, "context", nil) }

func TestToolsOverMCP(t *testing.T) {
	t.Parallel()
	const token = "ghp" + "_Zq8Xw3Lm9Kd2Rt7Vb5Nc1Hy4Jf6Gs0PaQeUi"
	s := newSandbox(t)
	s.write("pay/charge.go", "package pay\n\nfunc Charge() { login(\""+token+"\") }\n")
	s.write(".env", "KEY="+token)
	s.commit()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: s.command("ralplan", "tools", "--root", s.path("pay"))}, nil)
	must(t, err)
	defer session.Close()

	listed, err := session.ListTools(t.Context(), nil)
	must(t, err)
	for _, tool := range listed.Tools {
		if !tool.Annotations.ReadOnlyHint {
			t.Errorf("%s is not marked read-only", tool.Name)
		}
	}
	if encoded, _ := json.Marshal(listed.Tools); len(listed.Tools) != 5 || len(encoded) > 1600 {
		t.Errorf("%d tools add %d bytes to every request", len(listed.Tools), len(encoded))
	}

	for _, call := range []struct {
		tool, args, want string
		fails            bool
	}{
		{"list", `{}`, "pay/: charge.go", false},
		{"read", `{"path":"pay/charge.go"}`, "3\tfunc Charge() { login(\"[redacted]\") }", false},
		{"search", `{"pattern":"ghp_Z"}`, "no match", false},
		{"symbol", `{"name":"Charge"}`, "1 definition", false},
		{"history", `{"commit":"HEAD"}`, "--- .env (withheld)", false},
		{"read", `{"path":".env"}`, "withheld", true},
		{"read", `{"path":"../home/.gitconfig"}`, "outside the repository", true},
		{"read", `{"path":7}`, "do not fit the schema", true},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: call.tool, Arguments: json.RawMessage(call.args)})
		must(t, err)
		got := result.Content[0].(*mcp.TextContent).Text
		if result.IsError != call.fails || !strings.Contains(got, call.want) || strings.Contains(got, token) {
			t.Errorf("%s %s: error %t, %q", call.tool, call.args, result.IsError, got)
		}
	}
}

func TestToolsIgnoreAHooksGitVariables(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("a.go", "package a\n")
	s.commit()
	s.setenv("GIT_DIR="+s.home, "GIT_INDEX_FILE=missing")
	s.ralplan("tools", "history").wantExit(0).wantOutput(" commit\n")
}
