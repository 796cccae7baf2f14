package setup

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"ralplan/internal/host"
)

var (
	codexHooks = hookList{host.Codex, "ralplan", hookEvents}
	servers    = serverList{newServer("ralplan", host.Cursor)}
	table      = tomlTable{[]string{"mcp_servers", "ralplan"}, []string{`command = "ralplan"`, `args = ["mcp"]`}}
)

var jsonFiles = []string{
	"",
	`{"other":1}`,
	"{\n\t\"mcpServers\": {\n\t\t\"db\": {\"command\": \"db\"} // ours\n\t},\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"beep\"}]}]}\n}",
	"// top\r\n{\r\n    \"mcpServers\": { /* none */ },\r\n    \"hooks\": {\r\n        \"PreToolUse\": [\r\n            {\"hooks\": []},\r\n        ],\r\n    },\r\n}\r\n",
	"{\n  // nothing yet, \"결제\"\n}\n",
	`{ "url": "http://a//b" , "hooks" : { "Stop" : [ 1 , "x" ] } }`,
}

var tomlFiles = []string{
	"",
	`model = "x"`,
	"# mine\r\nmodel = \"x\" # why\r\n\r\n[mcp_servers.db]\r\ncommand = \"db\"\r\n",
	"notes = \"\"\"\n[mcp_servers.ralplan]\ncommand = 'no'\n\"\"\"\n\n[[skills.config]]\npath = 'a'\n\n",
}

func wantRoundTrip(t *testing.T, e editor, original string) string {
	t.Helper()
	installed, err := e.install(original)
	must(t, err)
	again, err := e.install(installed)
	must(t, err)
	removed, err := e.remove(installed)
	must(t, err)
	mixed := strings.Contains(original, "\r\n") && strings.Count(installed, "\n") != strings.Count(installed, "\r\n")
	if again != installed || removed != original || mixed || !strings.Contains(installed, "ralplan") {
		t.Errorf("original:\n%q\ninstalled:\n%s\nagain:\n%s\nremoved:\n%q", original, installed, again, removed)
	}
	return installed
}

func TestRemovalRestoresEveryByte(t *testing.T) {
	for _, original := range jsonFiles {
		for _, e := range []editor{codexHooks, servers} {
			if installed := wantRoundTrip(t, e, original); json.Valid([]byte(original)) && !json.Valid([]byte(installed)) {
				t.Errorf("plain JSON is plain no more:\n%s", installed)
			}
		}
	}
	for _, original := range tomlFiles {
		wantRoundTrip(t, table, original)
		wantRoundTrip(t, codexServer{"ralplan", []string{"A"}}, original)
	}
}

func TestWhatWasAddedLaterSurvives(t *testing.T) {
	for _, c := range []struct {
		editor                       editor
		original, installed, removed string
	}{
		{
			table,
			"[mcp_servers.\"ralplan\"] # here\ncommand = 'old' # moved\nenabled = true\nargs = [\n  'mcp', # serve\n]\n[mcp_servers.ralplan.env]\nA = 'b'\n# trust\n[projects.x]\na = 1\n",
			"[mcp_servers.\"ralplan\"] # here\ncommand = \"ralplan\" # moved\nenabled = true\nargs = [\n  'mcp', # serve\n]\n[mcp_servers.ralplan.env]\nA = 'b'\n# trust\n[projects.x]\na = 1\n",
			"# trust\n[projects.x]\na = 1\n",
		},
		{
			codexServer{"ralplan", []string{"A", "B"}},
			"[mcp_servers.ralplan]\nenv_vars = ['MINE', 'A'] # keys\ntool_timeout_sec = 900\n",
			"[mcp_servers.ralplan]\nenv_vars = [\"MINE\", \"A\", \"B\"] # keys\ntool_timeout_sec = 900\ncommand = \"ralplan\"\n" +
				"args = [\"mcp\", \"--host\", \"codex\", \"--wait\", \"4m\"]\nomit_tools_from = [\"deferred\"]\n",
			"",
		},
		{
			hookList{host.Codex, "ralplan", []string{"Stop"}},
			`{"hooks":{"Stop":[{"hooks":[{"command":"XDG_STATE_HOME=/s ralplan hook codex"}]}]}}`,
			`{"hooks":{"Stop":[{"hooks":[{"command":"XDG_STATE_HOME=/s ralplan hook codex"}]}]}}`,
			"",
		},
		{
			hookList{host.Codex, "ralplan", []string{"Stop"}},
			`{"hooks":{"Stop":[{"hooks":[{"command":"/old/ralplan hook codex","timeout":5},{"command":"beep"}]}]}}`,
			`{"hooks":{"Stop":[{"hooks":[{"command":"ralplan hook codex","timeout":5},{"command":"beep"}]}]}}`,
			`{"hooks":{"Stop":[{"hooks":[{"command":"beep"}]}]}}`,
		},
	} {
		if got, err := c.editor.install(c.original); got != c.installed {
			t.Errorf("installed: %q, %v", got, err)
		}
		if got, err := c.editor.remove(c.original); got != c.removed {
			t.Errorf("removed: %q, %v", got, err)
		}
	}
}

func TestAFileThatCannotHoldUsIsAnError(t *testing.T) {
	for original, e := range map[string]editor{
		`{"hooks": `: codexHooks, `[]`: servers, `{"mcpServers": []}`: servers, `{"hooks": {"Stop": {}}}`: codexHooks, strings.Repeat("[", 1<<20): servers,
		"model = ": table, "mcp_servers = {a = {}}": table, "[mcp_servers]\nralplan.command = 'x'": table,
	} {
		if got, err := e.install(original); err == nil {
			t.Errorf("%.40q became %q", original, got)
		}
	}
}

func FuzzJSON(f *testing.F) {
	for _, original := range jsonFiles {
		f.Add(original)
	}
	f.Fuzz(func(t *testing.T, original string) {
		for _, e := range []editor{codexHooks, servers} {
			installed, err := e.install(original)
			if err != nil {
				continue
			}
			if again, err := e.install(installed); again != installed {
				t.Errorf("a second run made %q of %q: %v", again, installed, err)
			}
			removed, err := e.remove(installed)
			if _, invalid := hujson.Parse([]byte(removed)); err != nil || removed != "" && invalid != nil || strings.Count(removed, "ralplan") > strings.Count(original, "ralplan") {
				t.Errorf("%q became %q: %v", original, removed, err)
			}
		}
	})
}

func FuzzTOML(f *testing.F) {
	for _, original := range tomlFiles {
		f.Add(original)
	}
	f.Fuzz(func(t *testing.T, original string) {
		installed, err := table.install(original)
		if err != nil || strings.Contains(original, "ralplan") {
			return
		}
		if again, err := table.install(installed); again != installed {
			t.Errorf("a second run made %q of %q: %v", again, installed, err)
		}
		if removed, err := table.remove(installed); removed != original {
			t.Errorf("%q became %q: %v", original, removed, err)
		}
	})
}
