// Package codex answers turns and carries out tasks with the user's own Codex
// CLI, headless, on their login and with none of the repository's settings.
package codex

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"ralplan/internal/agent"
	"ralplan/internal/agent/client"
)

var program = client.Program{Name: "codex", Title: "Codex", Package: "@openai/codex", Login: "codex login"}

type backend struct{ model string }

// New returns an agent for model; "" is the client's default.
func New(model string) agent.Agent { return backend{model} }

func (b backend) Answer(ctx context.Context, request agent.Request) (json.RawMessage, error) {
	return client.Fit(request, func(request agent.Request) (json.RawMessage, error) { return b.ask(ctx, request) })
}

func (b backend) ask(ctx context.Context, request agent.Request) (json.RawMessage, error) {
	user, err := readSettings(b.model)
	if err != nil {
		return nil, program.Unprepared(err)
	}
	scratch := client.NewScratch()
	defer scratch.Remove()
	call, err := roleCall(user, request, scratch)
	if err = errors.Join(err, scratch.Err); err != nil {
		return nil, program.Unprepared(err)
	}
	lookups := client.Lookups{Observer: request.Observer}
	s := session{
		call: call, notice: request.Observer.Notice, spend: request.Observer.Spent,
		started: func(i item) error { return lookups.Call(i.Tool, i.Arguments) },
	}
	answer, err := s.run(ctx)
	switch {
	case err != nil:
		return nil, err
	case answer == "": // the client shows nothing of a refusal
		return nil, &agent.Failure{Kind: agent.Malformed, Message: "Codex ended with no answer, as it does when the model refused"}
	}
	return request.Unwrap(answer)
}

// roleCall runs in the empty scratch folder: a role sees the repository only through our tools.
func roleCall(user settings, request agent.Request, scratch *client.Scratch) (client.Call, error) {
	command, args, err := client.ToolCommand(request.Repo)
	if err != nil {
		return client.Call{}, err
	}
	var prompt strings.Builder
	for _, block := range request.Shared {
		prompt.WriteString(block.Text + "\n\n")
	}
	prompt.WriteString(request.Own)
	return client.Call{
		Program: program, Dir: scratch.Dir, Env: user.env, Input: prompt.String(),
		Abrupt: true, // Codex would spend two seconds on closing our server
		Args: user.headless(table{
			"model_instructions_file":          scratch.Text("system.md", request.System),
			"project_doc_max_bytes":            0,
			"include_environment_context":      false,
			"include_permissions_instructions": false,
			"mcp_servers." + client.Server: table{
				"command": command, "args": args, "required": true, "startup_timeout_sec": 60,
				"env_vars":        []string{"XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"}, // where git finds the user's ignore rules
				"omit_tools_from": []string{"deferred"},
			},
		}, "--sandbox", "read-only", "--disable", "shell_tool", "--output-schema", scratch.JSON("schema.json", agent.Strict(request.Schema))),
	}, nil
}

// extras are the features that reach beyond the job, or wait without end.
var extras = strings.Fields("apps plugins hooks goals memories sleep_tool view_image image_generation shell_snapshot unbounded_connection_retries")

// headless returns the arguments that roles and workers have in common, and their own.
func (s settings) headless(config table, flags ...string) []string {
	args := []string{"exec", "--json", "--ephemeral", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check"}
	for _, feature := range extras {
		args = append(args, "--disable", feature)
	}
	common := table{
		"approval_policy": "never", "web_search": "disabled", "agents.enabled": false, "skills.include_instructions": false,
		"analytics.enabled": false, // the user's own choice is in the file that we ignore
	}
	for _, t := range []table{s.config, common, config} {
		args = append(args, t.arguments()...)
	}
	return append(append(args, flags...), "-")
}
