// Package toolserver serves the read-only repository tools over MCP.
package toolserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"ralplan/internal/repo"
)

// New returns a server of the tools. The files are listed once, so it is for one turn.
func New(r *repo.Repo) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "ralplan", Version: "1"}, nil)
	for _, tool := range repo.Tools() {
		server.AddTool(&mcp.Tool{
			Name:        tool.Name,
			Description: tool.Description,
			InputSchema: tool.Schema,
			// Codex refuses a tool without this hint when it may not ask for approval.
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
		}, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			output, err := r.Look(ctx, repo.Lookup{Tool: tool.Name, Args: request.Params.Arguments})
			if err != nil {
				output = err.Error()
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: output}}, IsError: err != nil}, nil
		})
	}
	return server
}
