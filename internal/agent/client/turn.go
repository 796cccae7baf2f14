package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"ralplan/internal/agent"
	"ralplan/internal/repo"
)

// Server is the name of the MCP server that holds a role's tools.
const Server = "repo"

// maxCalls bounds the tool calls of one turn.
const maxCalls = 80

// ToolCommand is the command line of the MCP server for r.
func ToolCommand(r *repo.Repo) (program string, args []string, err error) {
	program, err = os.Executable()
	return program, []string{"tools", "--root", r.Root()}, err
}

// Lookups reports a turn's tool calls, and ends a loop of them.
type Lookups struct {
	Observer agent.Observer
	calls    int
}

// Call takes note of a call. Only those of our own tools are lookups.
func (l *Lookups) Call(tool string, args json.RawMessage) error {
	if l.calls++; l.calls > maxCalls {
		return &agent.Failure{Kind: agent.Malformed, Message: fmt.Sprintf(
			"the model made %d tool calls and gave no reply; it must answer from what it has read", maxCalls)}
	}
	if slices.ContainsFunc(repo.Tools(), func(t repo.Tool) bool { return t.Name == tool }) {
		l.Observer.Looked(repo.Lookup{Tool: tool, Args: args})
	}
	return nil
}

// Fit asks, and asks again without the evidence if the brief was too large for
// the model.
func Fit(request agent.Request, ask func(agent.Request) (json.RawMessage, error)) (json.RawMessage, error) {
	reply, err := ask(request)
	lean := slices.DeleteFunc(slices.Clone(request.Shared), func(b agent.Block) bool { return b.Evidence })
	if errors.Is(err, errOverflow) && len(lean) < len(request.Shared) {
		request.Observer.Notice("the brief is too large for this model; asking again without the evidence")
		request.Shared = lean
		return ask(request)
	}
	return reply, err
}

// Unprepared is the failure of a client that could not be given its files or settings.
func (p Program) Unprepared(err error) error {
	return &agent.Failure{Kind: agent.Fatal, Message: fmt.Sprintf("cannot prepare %s: %v", p.Title, err)}
}
