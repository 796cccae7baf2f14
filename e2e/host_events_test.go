package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"
)

// fields is a hook's event, or a tool's arguments.
type fields = map[string]any

// talk is a conversation of which only the hook's events are played.
type talk struct {
	*sandbox
	host, id string
	prompts  int
}

func (s *sandbox) talk(host, id string) *talk { return &talk{sandbox: s, host: host, id: id} }

// hookReply holds what a hook can print to any host.
type hookReply struct {
	Decision, Reason, SystemMessage, Permission string
	Continue                                    *bool
	UserMessage                                 string `json:"user_message"`
	HookSpecificOutput                          struct{ AdditionalContext, PermissionDecision, PermissionDecisionReason string }

	raw string
}

func (c *talk) eventJSON(name string, extra fields) string {
	event := fields{"hook_event_name": name, "session_id": c.id, "cwd": c.dir, "prompt_id": fmt.Sprint(c.prompts)}
	if c.host == "cursor" {
		event = fields{"hook_event_name": name, "conversation_id": c.id, "workspace_roots": []string{c.dir}, "generation_id": fmt.Sprint(c.prompts)}
	}
	maps.Copy(event, extra)
	data, err := json.Marshal(event)
	must(c.t, err)
	return string(data)
}

func (c *talk) event(name string, extra fields) (reply hookReply) {
	c.t.Helper()
	cmd := c.command("ralplan", "hook", c.host)
	cmd.Stdin = strings.NewReader(c.eventJSON(name, extra))
	out := c.finish(cmd).wantExit(0)
	if out.stdout != "" {
		reply = decode[hookReply](out)
	}
	reply.raw = out.stdout + out.stderr
	if strings.Contains(reply.raw, `"allow"`) {
		c.t.Errorf("the hook allowed what the host might have asked about: %s", reply.raw)
	}
	return reply
}

func (c *talk) prompt(text string) hookReply {
	c.t.Helper()
	c.prompts++
	if c.host == "cursor" {
		return c.event("beforeSubmitPrompt", fields{"prompt": text})
	}
	return c.event("UserPromptSubmit", fields{"prompt": text})
}

// use returns "deny", "ask", or "" if the hook printed nothing.
func (c *talk) use(tool string, input fields) string {
	c.t.Helper()
	name, event := "PreToolUse", fields{"tool_name": tool, "tool_input": input}
	if c.host == "cursor" {
		if name = "preToolUse"; tool == "Bash" {
			name, event = "beforeShellExecution", input
		}
	}
	reply := c.event(name, event)
	return cmp.Or(reply.HookSpecificOutput.PermissionDecision, reply.Permission, reply.raw)
}

func (c *talk) wantFrozen(frozen bool) {
	c.t.Helper()
	if got := c.use("Write", fields{"file_path": "a.go"}); (got == "deny") != frozen || (got == "") == frozen {
		c.t.Fatalf("conversation %s: want frozen %v, and Write got %q", c.id, frozen, got)
	}
}

// follow tells the hook of a run, as the plan tool's result does.
func (c *talk) follow(run string) {
	c.t.Helper()
	c.event("PostToolUse", fields{"tool_name": "mcp__plugin_ralplan_ralplan__plan", "tool_response": []fields{{"text": "ralplan run " + run + ": running"}}})
}

func (r hookReply) want(tb testing.TB, pieces ...string) {
	tb.Helper()
	wantPieces(tb, "the hook's reply", r.raw, pieces...)
}

func (r hookReply) wantSilent(tb testing.TB) {
	tb.Helper()
	if r.raw != "" {
		tb.Errorf("the hook had nothing to say, and printed %s", r.raw)
	}
}
