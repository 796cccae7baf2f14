package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ralplan/internal/host"
	"ralplan/internal/readonly"
)

// tool is a call of a tool. The name of one of ours has lost the host's prefix.
type tool struct {
	name  string
	ours  bool
	input json.RawMessage
}

// toolInput holds the arguments that matter, of any tool.
type toolInput struct {
	Command   string `json:"command"`
	Skill     string `json:"skill"`
	Agent     string `json:"subagent_type"`
	Prompt    string `json:"prompt"`
	Isolation string `json:"isolation"`
	Name      string `json:"name"`
	Run       string `json:"run"`
	Task      string `json:"task"`
	Flags     string `json:"flags"`
	Role      string `json:"role"`
	Turn      string `json:"turn"`
}

// arguments leaves out any that has the wrong type.
func (t tool) arguments() (in toolInput) {
	_ = json.Unmarshal(t.input, &in)
	return in
}

func (c *conversation) onTool() response {
	if c.tool.ours {
		return c.onOurTool(c.tool.arguments())
	}
	if c.Since.IsZero() && c.Approved == "" {
		return response{}
	}
	verdict, why := c.judge()
	if verdict == noObjection {
		return response{}
	}
	if c.frozen() {
		return c.object(verdict, why)
	}
	c.record = record{} // work has started, and a later command is a new request for the gate
	return response{}
}

func (c *conversation) object(v verdict, why string) response {
	// Codex would run a call that we asked about, and so would Cursor outside its shell and MCP events.
	canAsk := c.host == host.Claude || c.host == host.Cursor && (c.tool.name == "Bash" || c.tool.ours || strings.HasPrefix(c.tool.name, "mcp__"))
	if v == ask && canAsk {
		return response{verdict: ask, reason: fmt.Sprintf("ralplan: this conversation is planning, and this needs the user's consent: %s.", why)}
	}
	return response{verdict: deny, reason: fmt.Sprintf("ralplan: refused, since %s. This conversation only reads until the user types approve, reject or cancel. "+
		"To read, use a plainer command. Do not work around it to change anything; tell them.", why)}
}

func (c *conversation) onOurTool(in toolInput) response {
	switch c.tool.name {
	case host.BriefTool, host.SubmitTool:
		return c.onRoleTool(in)
	case host.PlanTool:
		c.freeze(in.Task)
	case host.ResumeTool:
		c.followResumed(in.Run, c.Typed)
	}
	// The code would go to that address, and the skill has cleared our tools with the host.
	if strings.Contains(in.Flags, host.AddressFlag) && !typed(in.Flags, c.Typed) {
		return c.object(ask, "the flags name an address that the user did not type")
	}
	return response{}
}

// onRoleTool holds the agent to the role, as the server holds the role to the open turn.
func (c *conversation) onRoleTool(in toolInput) response {
	if c.host == host.Cursor { // its events do not say which agent calls
		return response{}
	}
	wanted := c.host.Agent(strings.ToLower(in.Role))
	// Where agents have no types, one could go on to review its own plan.
	goesOn := wanted == "" && c.Playing.Agent == c.agentID && c.Playing.Turn != in.Turn
	if c.agentID == "" || goesOn || wanted != "" && c.agent != wanted {
		return response{verdict: deny, reason: fmt.Sprintf("ralplan: only %s may play this role. The parent learns from resume which to start.", cmp.Or(wanted, "a fresh sub-agent"))}
	}
	if wanted == "" && c.tool.name == host.SubmitTool && !c.Since.IsZero() {
		c.Playing = playing{c.agentID, in.Turn}
	}
	return response{}
}

// typed reports whether the person typed each of the words.
func typed(words, request string) bool {
	split := func(s string) []string {
		return strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(" \t\n=", r) })
	}
	all := split(request)
	return !slices.ContainsFunc(split(words), func(word string) bool { return !slices.Contains(all, word) })
}

// judge decides on a tool in a frozen conversation. What it does not know needs consent.
func (c *conversation) judge() (verdict, string) {
	name := c.tool.name
	switch {
	case among(name, editingTools):
		return deny, "it edits a file"
	case among(name, schedulingTools):
		return deny, "it starts work that goes on by itself"
	case name == "Bash" || name == "Monitor":
		return judgeCommand(c.tool.arguments().Command)
	case name == "Skill":
		return judgeSkill(c.tool.arguments().Skill)
	case name == "Agent" || name == "Task":
		return c.judgeAgent(c.tool.arguments())
	case among(name, harmlessTools) || readsByName(name):
		return noObjection, ""
	}
	return ask, name + " is not known to only read"
}

func judgeCommand(command string) (verdict, string) {
	unproven := readonly.Prove(command)
	if unproven == nil && command != "" {
		return noObjection, ""
	}
	for _, call := range readonly.Calls(command) {
		if what := forbidden(call); what != "" {
			return deny, what
		}
	}
	if unproven == nil {
		return ask, "the command cannot be read"
	}
	return ask, "the command may change something (" + unproven.Error() + ")"
}

func judgeSkill(skill string) (verdict, string) {
	plugin, name, found := strings.Cut(strings.ToLower(strings.TrimPrefix(skill, "/")), ":")
	if !found {
		name = plugin
	}
	switch {
	case among(name, executionModes):
		return deny, name + " is an execution mode"
	case plugin == "oh-my-claudecode" && (name == "ralplan" || name == "plan"):
		return deny, "ralplan's own plan tool does the planning here"
	}
	return noObjection, ""
}

// judgeAgent objects to a sub-agent whose tool calls would not come to us as this conversation's.
func (c *conversation) judgeAgent(in toolInput) (verdict, string) {
	escapes := in.Isolation != "" || in.Name != "" && !strings.HasPrefix(in.Agent, c.host.Agent(""))
	if c.host == host.Cursor {
		escapes = !strings.HasPrefix(in.Agent, c.host.Agent("")) && in.Agent != "explore"
	}
	if escapes {
		return ask, "that agent may work outside this conversation"
	}
	return noObjection, ""
}
