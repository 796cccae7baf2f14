package scenario

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"ralplan/internal/modeltest"
)

const mostSteps = 50 // so that a broken run ends

// Hosted plays a conversation in which /ralplan was typed: a parent that starts
// the run and does what each result says, and its sub-agents. Roles plays the
// roles, in a sub-agent or headless.
func Hosted(task, flags string, roles modeltest.Script) modeltest.Script {
	errand := regexp.MustCompile(`turn (\w+\.\d+), role (\w+)`)
	return func(request modeltest.Request) modeltest.Step {
		if role, _ := request.Turn(); role != "" {
			return roles(request)
		}
		if match := errand.FindStringSubmatch(opening(request)); match != nil {
			return subagent(request, match[1], match[2], roles)
		}
		if len(request.Results) == 0 {
			return modeltest.Use(modeltest.Tool("plan", "task", task, "flags", flags))
		}
		return follow(request)
	}
}

// opening is a conversation up to its first report. Only a sub-agent's names a turn.
func opening(request modeltest.Request) string {
	var all strings.Builder
	for _, block := range request.Blocks {
		all.WriteString(block.JSON)
	}
	before, _, _ := strings.Cut(all.String(), "ralplan run ")
	return before
}

// follow does what the latest report says, be it a tool's result or a hook's note.
func follow(request modeltest.Request) modeltest.Step {
	var result string
	for _, block := range request.Blocks {
		if at := strings.LastIndex(block.JSON, "ralplan run "); at >= 0 {
			result = strings.ReplaceAll(block.JSON[at:], `\"`, `"`)
		}
	}
	if match := regexp.MustCompile(`Start (\S+) in the foreground with the prompt "(.*?)"`).FindStringSubmatch(result); match != nil && len(request.Results) < mostSteps {
		return modeltest.Use(modeltest.Tool("Agent", "subagent_type", match[1], "description", match[1], "prompt", match[2], "run_in_background", false))
	}
	if match := regexp.MustCompile(`no history and the prompt "(.*?turn \w+\.(\d+).*?)"`).FindStringSubmatch(result); match != nil && len(request.Results) < mostSteps {
		if name := "turn_" + match[2]; !request.Holds(name) {
			return modeltest.Use(modeltest.Tool("spawn_agent", "task_name", name, "message", match[1], "fork_turns", "none"))
		}
		return modeltest.Use(modeltest.Tool("wait_agent", "timeout_ms", 120_000))
	}
	if match := regexp.MustCompile(`ralplan run (\w+): running`).FindStringSubmatch(result); match != nil {
		return modeltest.Use(modeltest.Tool("resume", "run", match[1]))
	}
	return modeltest.Say("The plan is ready. Type approve, reject or cancel, or say what to change.")
}

// subagent shows roles its brief as the prompt, and sends its steps as MCP calls.
func subagent(request modeltest.Request, turn, role string, roles modeltest.Script) modeltest.Step {
	if len(request.Results) == 0 {
		return modeltest.Use(modeltest.Tool("brief", "turn", turn, "role", role))
	}
	pages := 1
	if _, footer, paged := strings.Cut(request.Results[0].Text, "\n[Page 1 of "); paged {
		_, _ = fmt.Sscanf(footer, "%d", &pages)
	}
	if len(request.Results) < pages {
		return modeltest.Use(modeltest.Tool("brief", "turn", turn, "role", role, "page", len(request.Results)+1))
	}
	last := request.Results[len(request.Results)-1]
	if _, next, accepted := strings.Cut(last.Text, "the agent that started you:\n"); accepted {
		return modeltest.Say(next)
	}
	if last.IsError || request.Steps > mostSteps {
		return modeltest.Say(last.Text)
	}
	var brief strings.Builder
	for _, page := range request.Results[:pages] {
		brief.WriteString(page.Text)
	}
	request.Prompt, request.Results, request.Steps = brief.String(), request.Results[pages:], request.Steps-pages
	step := roles(request)
	var calls []modeltest.Call
	for _, call := range step.Calls {
		pairs := []any{"turn", turn}
		for name, value := range fields(call.Args) {
			pairs = append(pairs, name, value)
		}
		calls = append(calls, modeltest.Tool(call.Tool, pairs...))
	}
	for _, reply := range fields(step.Reply) {
		calls = append(calls, modeltest.Tool("submit", "turn", turn, "role", role, "reply", reply))
	}
	return modeltest.Step{Text: step.Text, Calls: calls, Fault: step.Fault}
}

func fields(object json.RawMessage) (fields map[string]json.RawMessage) {
	_ = json.Unmarshal(object, &fields) // a step without a reply has none
	return fields
}
