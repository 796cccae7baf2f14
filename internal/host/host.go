// Package host names the agents that ralplan lives inside, and holds the names
// on which their files, the hooks and the MCP server must agree.
package host

import (
	"fmt"
	"slices"
)

// Host is an agent that a person talks to. The zero Host is any other MCP client.
type Host string

// The hosts.
const (
	Claude Host = "claude"
	Codex  Host = "codex"
	Cursor Host = "cursor"
)

// All lists the hosts.
var All = []Host{Claude, Codex, Cursor}

// Parse returns the host of that name.
func Parse(name string) (Host, error) {
	if !slices.Contains(All, Host(name)) {
		return "", fmt.Errorf("there is no host %q; name claude, codex or cursor", name)
	}
	return Host(name), nil
}

// Title is the host's name in a sentence.
func (h Host) Title() string {
	return map[Host]string{Claude: "Claude Code", Codex: "Codex", Cursor: "Cursor"}[h]
}

// Skill is what a person types to start planning.
func (h Host) Skill() string {
	if h == Codex {
		return "$ralplan"
	}
	return "/ralplan"
}

// Backend plays the roles where neither a flag nor a setting names another.
func (h Host) Backend() string {
	if h == Cursor {
		return "host"
	}
	return string(h)
}

// Agent is the sub-agent that plays a role, or "" where sub-agents have no types.
func (h Host) Agent(role string) string {
	switch h {
	case Claude:
		return "ralplan:" + role
	case Cursor:
		return "ralplan-" + role
	default:
		return ""
	}
}

// ToolPrefix is what the host puts before the name of one of our MCP tools.
func (h Host) ToolPrefix() string {
	if h == Claude {
		return "mcp__plugin_ralplan_ralplan__"
	}
	return "mcp__ralplan__"
}

// Our MCP tools, besides the repository's.
const (
	PlanTool   = "plan"
	ResumeTool = "resume"
	StatusTool = "status"
	AnswerTool = "answer"
	BriefTool  = "brief"
	SubmitTool = "submit"
)

// AddressFlag says where the code is sent, so a hook checks that the person typed it.
const AddressFlag = "--base-url"
