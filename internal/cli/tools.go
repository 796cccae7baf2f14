package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"ralplan/internal/repo"
	"ralplan/internal/text"
	"ralplan/internal/toolserver"
)

func newTools(a *app) *cobra.Command {
	var root string
	cmd := &cobra.Command{
		Use:   "tools [TOOL [ARGUMENTS]]",
		Short: "Serve the read-only repository tools, or call one",
		Long: `Serves list, read, search, symbol and history over MCP on standard input and
output. Given a tool and its arguments as JSON, prints what a model would see.`,
		Example: `  ralplan tools --root .
  ralplan tools read '{"path": "config/app.yaml"}'`,
		Hidden: true,
		Args:   cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := repo.Open(root)
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return toolserver.New(r).Run(cmd.Context(), &mcp.StdioTransport{})
			}
			lookup := repo.Lookup{Tool: args[0]}
			if len(args) == 2 {
				lookup.Args = json.RawMessage(args[1])
			}
			output, err := r.Look(cmd.Context(), lookup)
			if err != nil {
				return err
			}
			return result(a, struct {
				Output string `json:"output"`
			}{output}, func(w io.Writer) { fmt.Fprint(w, text.Printable(output)) })
		},
	}
	cmd.Flags().StringVar(&root, "root", ".", "a folder in the repository")
	return cmd
}
