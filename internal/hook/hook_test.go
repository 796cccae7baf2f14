package hook

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"ralplan/internal/host"
)

func answer(t *testing.T, h host.Host, event string) (string, error) {
	t.Helper()
	var out bytes.Buffer
	err := Answer(t.Context(), h, strings.NewReader(event), &out)
	return out.String(), err
}

// frozenIn makes a home and a project, and freezes the conversation "one" there.
func frozenIn(t *testing.T, h host.Host) {
	t.Helper()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Chdir(t.TempDir())
	c := open(event{host: h, conversation: "one", dir: "."})
	c.freeze("add retry")
	if err := c.save(); err != nil {
		t.Fatal(err)
	}
}

func TestAByteOrderMarkHidesNoEvent(t *testing.T) {
	frozenIn(t, host.Cursor)
	if out, err := answer(t, host.Cursor, "\uFEFF"+`{"hook_event_name":"preToolUse","conversation_id":"one","tool_name":"Write"}`); !strings.Contains(out, "deny") {
		t.Errorf("got %q, %v", out, err)
	}
}

// Whatever comes, the reply is nothing or JSON, grants nothing, and only a prompt ends the freeze.
func FuzzAnswer(f *testing.F) {
	for _, fields := range []string{
		`"UserPromptSubmit","prompt":"<ide_selection>x</ide_selection>랄프로 개선해줘"`,
		`"UserPromptSubmit","prompt":"[$ralplan](a) approve a.md"`,
		`"PreToolUse","tool_name":"Bash","tool_input":{"command":"env git -C . push"}`,
		`"PreToolUse","tool_name":"mcp__plugin_ralplan_ralplan__resume","tool_input":{"run":"a.1","flags":"--base-url=x"}`,
		`"PostToolUse","tool_name":"mcp__ralplan__plan","tool_response":"ralplan run a: x"`,
		`"Stop","stop_hook_active":true`,
		`"beforeMCPExecution","command":"ralplan","tool_name":"plan","tool_input":"{\"task\":\"x\"}"`,
	} {
		for i := range host.All {
			f.Add(uint8(i), `{"session_id":"one","conversation_id":"one","hook_event_name":`+fields+"}")
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, input string) {
		h := host.All[int(which)%len(host.All)]
		var p payload
		if _ = json.NewDecoder(strings.NewReader(strings.TrimPrefix(input, "\uFEFF"))).Decode(&p); p.event(h).dir != "" {
			t.Skip("it would leave the test's folder")
		}
		frozenIn(t, h)
		out, err := answer(t, h, input)
		if out != "" && (err != nil || !json.Valid([]byte(out))) || strings.Contains(out, `:"allow"`) {
			t.Errorf("printed %q, %v", out, err)
		}
		if p.event(h).kind != prompted && !open(event{host: h, conversation: "one"}).frozen() {
			t.Error("the freeze has ended")
		}
	})
}
