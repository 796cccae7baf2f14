package hook

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"ralplan/internal/host"
	"ralplan/internal/text"
)

// payload holds the fields of every host's events. Codex has Claude Code's form.
type payload struct {
	Event     string          `json:"hook_event_name"`
	Cwd       string          `json:"cwd"`
	Prompt    string          `json:"prompt"`
	Tool      string          `json:"tool_name"`
	ToolInput json.RawMessage `json:"tool_input"`

	Session        string          `json:"session_id"`
	PromptID       string          `json:"prompt_id"`
	TurnID         string          `json:"turn_id"`
	Source         string          `json:"source"`
	AgentID        string          `json:"agent_id"`
	AgentType      string          `json:"agent_type"`
	ToolResponse   json.RawMessage `json:"tool_response"`
	StopHookActive bool            `json:"stop_hook_active"`

	Conversation string          `json:"conversation_id"`
	Generation   string          `json:"generation_id"`
	Workspaces   []string        `json:"workspace_roots"`
	Command      string          `json:"command"`
	Server       string          `json:"mcp_server_name"`
	Result       json.RawMessage `json:"result_json"`
}

func (p payload) event(h host.Host) event {
	if h == host.Cursor {
		return p.cursorEvent()
	}
	// Cursor also runs Claude Code's hooks, with its own names for the events.
	kinds := map[string]kind{"SessionStart": resumed, "UserPromptSubmit": prompted, "PreToolUse": usingTool, "PostToolUse": usedTool, "Stop": stopping}
	name, ours := strings.CutPrefix(p.Tool, h.ToolPrefix())
	prompt := withoutEditorContext(p.Prompt)
	return event{
		kind: kinds[p.Event], host: h, conversation: p.Session, dir: p.Cwd, turn: cmp.Or(p.PromptID, p.TurnID),
		prompt: prompt,
		// A wake-up that an agent has scheduled arrives as a prompt too, and so does a <task-notification>.
		byPerson: p.AgentID == "" && slices.Contains([]string{"", "user", "sdk"}, p.Source) && !strings.HasPrefix(prompt, "<"),
		tool:     tool{name, ours, p.ToolInput}, result: string(p.ToolResponse),
		agentID: p.AgentID, agent: p.AgentType, heldOpen: p.StopHookActive,
	}
}

// withoutEditorContext drops the open file or the selection that a host's editor
// extension puts before what the person typed. The last mark counts, since a selection may hold one.
func withoutEditorContext(prompt string) string {
	mark, end := "</ide_", ">"
	switch opening := strings.TrimSpace(prompt); {
	case strings.HasPrefix(opening, "# Context from my IDE setup:"), strings.HasPrefix(opening, "# Files mentioned by the user:"):
		mark, end = "\n## My request", ":"
	case !strings.HasPrefix(opening, "<ide_"):
		return prompt
	}
	at := strings.LastIndex(prompt, mark)
	if at < 0 {
		return prompt
	}
	_, typed, _ := strings.Cut(prompt[at:], end)
	return strings.TrimSpace(typed)
}

func (p payload) cursorEvent() event {
	e := event{host: host.Cursor, conversation: p.Conversation, dir: p.Cwd, turn: p.Generation, prompt: p.Prompt, byPerson: true}
	if len(p.Workspaces) > 0 {
		e.dir = p.Workspaces[0]
	}
	switch p.Event {
	case "beforeSubmitPrompt":
		e.kind = prompted
	case "preToolUse":
		// These two have events of their own, in which Cursor can ask.
		if p.Tool != "Shell" && !strings.HasPrefix(p.Tool, "MCP:") {
			e.kind, e.tool = usingTool, tool{name: p.Tool, input: p.ToolInput}
		}
	case "beforeShellExecution":
		input, _ := json.Marshal(toolInput{Command: p.Command})
		e.kind, e.tool = usingTool, tool{name: "Bash", input: input}
	case "beforeMCPExecution":
		e.kind, e.tool = usingTool, p.cursorMCPTool()
	case "afterMCPExecution":
		e.kind, e.tool, e.result = usedTool, p.cursorMCPTool(), string(p.Result)
		// This event may not name the server, but only ours answers with the heading.
		e.tool.ours, e.tool.name = true, p.Tool
	}
	return e
}

func (p payload) cursorMCPTool() tool {
	input := string(p.ToolInput)
	_ = json.Unmarshal(p.ToolInput, &input) // it comes as JSON inside a string
	if strings.HasSuffix(cmp.Or(p.Server, p.Command), "ralplan") || strings.Contains(p.Command, " mcp --host cursor") {
		return tool{p.Tool, true, json.RawMessage(input)}
	}
	return tool{name: "mcp__" + p.Server + "__" + p.Tool}
}

type claudeOutput struct {
	Decision      string         `json:"decision,omitempty"`
	Reason        string         `json:"reason,omitempty"`
	Continue      *bool          `json:"continue,omitempty"`
	StopReason    string         `json:"stopReason,omitempty"`
	SystemMessage string         `json:"systemMessage,omitempty"`
	Specific      specificOutput `json:"hookSpecificOutput,omitzero"`
}

type specificOutput struct {
	Event      string `json:"hookEventName"`
	Context    string `json:"additionalContext,omitempty"`
	Permission string `json:"permissionDecision,omitempty"`
	Reason     string `json:"permissionDecisionReason,omitempty"`
}

var permissions = map[verdict]string{ask: "ask", deny: "deny"}

func (r response) forClaude(e event, name string) claudeOutput {
	out, reason := claudeOutput{SystemMessage: text.Printable(r.notice)}, text.Printable(r.reason)
	switch {
	case r.verdict == halt:
		out.Continue, out.StopReason = new(false), reason
	case r.verdict != noObjection && e.kind == usingTool:
		out.Specific = specificOutput{Event: name, Permission: permissions[r.verdict], Reason: reason}
	case r.verdict != noObjection:
		out.Decision, out.Reason = "block", reason
	case r.note != "":
		out.Specific = specificOutput{Event: name, Context: r.note}
	}
	return out
}

type cursorOutput struct {
	Continue     *bool  `json:"continue,omitempty"`
	Permission   string `json:"permission,omitempty"`
	UserMessage  string `json:"user_message,omitempty"`
	AgentMessage string `json:"agent_message,omitempty"`
}

// forCursor drops the note, since a hook there cannot add to a prompt.
func (r response) forCursor(e event) cursorOutput {
	message := text.Printable(cmp.Or(r.reason, r.notice))
	if e.kind == prompted {
		return cursorOutput{Continue: new(r.verdict == noObjection), UserMessage: message}
	}
	return cursorOutput{Permission: permissions[r.verdict], UserMessage: message, AgentMessage: message}
}
