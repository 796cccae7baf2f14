// Package toolserver serves the read-only repository tools over MCP.
package toolserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"ralplan/internal/repo"
)

// Add gives server the tools. Each call asks open for the repository, so a
// server that lives long can hand out a fresh view.
func Add(server *mcp.Server, open func() (*repo.Repo, error)) {
	for _, tool := range repo.Tools() {
		server.AddTool(&mcp.Tool{
			Name:        tool.Name,
			Description: tool.Description,
			InputSchema: tool.Schema,
			// Codex refuses a tool without this hint when it may not ask for approval.
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
		}, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			output, err := look(ctx, open, repo.Lookup{Tool: tool.Name, Args: request.Params.Arguments})
			if err != nil {
				output = err.Error()
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: output}}, IsError: err != nil}, nil
		})
	}
}

func look(ctx context.Context, open func() (*repo.Repo, error), lookup repo.Lookup) (string, error) {
	r, err := open()
	if err != nil {
		return "", err
	}
	return r.Look(ctx, lookup)
}
