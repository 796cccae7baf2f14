// Package claude answers turns and carries out tasks with the user's own Claude
// Code, headless, on their login and with none of the repository's settings.
package claude

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"

	"ralplan/internal/agent"
	"ralplan/internal/agent/client"
)

var program = client.Program{Name: "claude", Title: "Claude Code", Package: "@anthropic-ai/claude-code", Login: "claude auth login"}

const toolPrefix = "mcp__" + client.Server + "__"

type backend struct {
	model  string
	layout layout
	// unmarked is set once the client has left no room for our cache mark.
	unmarked atomic.Bool
}

// New returns an agent for model; "" is the client's default. Roles that use one
// model should share one agent, which keeps their cached prefix within reach.
func New(model string) agent.Agent { return &backend{model: model} }

func (b *backend) Answer(ctx context.Context, request agent.Request) (json.RawMessage, error) {
	return client.Fit(request, func(request agent.Request) (json.RawMessage, error) {
		reply, err := b.ask(ctx, request)
		if err != nil && strings.Contains(err.Error(), "cache_control") && !b.unmarked.Swap(true) {
			request.Observer.Notice("this Claude Code leaves no room for ralplan's cache mark; going on without it, at a higher cost")
			return b.ask(ctx, request)
		}
		return reply, err
	})
}

func (b *backend) ask(ctx context.Context, request agent.Request) (json.RawMessage, error) {
	scratch := client.NewScratch()
	defer scratch.Remove()
	call, err := b.call(request, scratch)
	if err = errors.Join(err, scratch.Err); err != nil {
		return nil, program.Unprepared(err)
	}
	lookups := client.Lookups{Observer: request.Observer}
	s := session{
		call: call, notice: request.Observer.Notice, meter: meter{spend: request.Observer.Spent},
		started: requireTools,
		called: func(tool string, args json.RawMessage) error {
			return lookups.Call(strings.TrimPrefix(tool, toolPrefix), args)
		},
	}
	answer, err := s.run(ctx)
	if err != nil {
		return nil, err
	}
	return request.Unwrap(answer)
}

func (b *backend) call(request agent.Request, scratch *client.Scratch) (client.Call, error) {
	user, err := readSettings()
	if err != nil {
		return client.Call{}, err
	}
	command, args, err := client.ToolCommand(request.Repo)
	if err != nil {
		return client.Call{}, err
	}
	bare := *request.Schema
	bare.Schema = "" // the client knows only an older draft
	schema, err := json.Marshal(&bare)
	if err != nil {
		return client.Call{}, err
	}
	type server struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}
	servers := map[string]map[string]server{"mcpServers": {client.Server: {command, args}}}
	return client.Call{
		Program: program,
		Dir:     request.Repo.Root(),
		Input:   initialize(schema) + message(b.layout.arrange(request.Brief, !b.unmarked.Load())),
		Args: append(headless(b.model, scratch.JSON("settings.json", user.login)),
			"--system-prompt-file", scratch.Text("system.md", request.System),
			"--tools", "", "--mcp-config", scratch.JSON("mcp.json", servers), "--allowedTools", "mcp__"+client.Server,
			"--permission-mode", "dontAsk"),
		Env: append(user.environ(),
			"CLAUDE_CODE_PROMPT_CACHE_TTL=5m", // the API refuses our mark before a longer one
			"ENABLE_TOOL_SEARCH=false",        // finding our few tools would cost a request
			"DISABLE_COMPACT=1",               // a summary would stand in for the plan under review
			"MAX_STRUCTURED_OUTPUT_RETRIES=3"),
	}, nil
}

// headless is the arguments that roles and workers have in common.
func headless(model, settingsFile string) []string {
	args := []string{
		"-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose", "--include-partial-messages",
		"--restricted", "--strict-mcp-config", "--no-session-persistence", "--settings", settingsFile,
	}
	if model != "" {
		args = append(args, "--model="+model)
	}
	return args
}

// requireTools stops a role that would have to answer without seeing the code.
func requireTools(start event) error {
	for _, tool := range start.Tools {
		if strings.HasPrefix(tool, toolPrefix) {
			return nil
		}
	}
	return program.Unprepared(errors.New("it did not start ralplan's MCP server; if a managed policy forbids that, choose another backend"))
}
