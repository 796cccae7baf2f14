package cli

import (
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"ralplan/internal/host"
	"ralplan/internal/mcp"
	"ralplan/internal/planning"
)

func newMCP(*app) *cobra.Command {
	server := mcp.Server{ParseFlags: parsePlanningFlags}
	var name string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve ralplan to an agent over MCP",
		Long: `Serve the tools plan, resume, status and answer on standard input and output,
and for the host backend brief, submit and the read-only repository tools.
No tool approves a plan. ralplan setup has a host start it.`,
		Example: "  ralplan mcp --root ~/shop",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if name != "" {
				if server.Host, err = host.Parse(name); err != nil {
					return err
				}
			}
			if limit, err := strconv.Atoi(os.Getenv("MCP_TOOL_TIMEOUT")); err == nil && limit > 0 { // Claude Code's, in milliseconds
				server.Wait = min(server.Wait, time.Duration(limit)*time.Millisecond*3/4)
			}
			return server.Serve(cmd.Context())
		},
	}
	cmd.Flags().StringVar(&name, "host", "", "the `HOST` that calls: claude, codex or cursor")
	cmd.Flags().StringVar(&server.Dir, "root", ".", "a `FOLDER` in the repository")
	cmd.Flags().DurationVar(&server.Wait, "wait", mcp.DefaultWait, "the longest `TIME` that a call waits for a run")
	return cmd
}

// parsePlanningFlags reads flags that came through a host as `ralplan plan` reads its own.
func parsePlanningFlags(words []string) (mcp.Flags, error) {
	var options loopOptions
	cmd := &cobra.Command{}
	options.addFlags(cmd)
	cmd.Flags().Bool("consensus", true, "")
	if err := cmd.ParseFlags(words); err != nil {
		return mcp.Flags{}, fmt.Errorf("%w; the flags are:\n%s", err, cmd.Flags().FlagUsages())
	}
	if rest := cmd.Flags().Args(); len(rest) > 0 {
		return mcp.Flags{}, fmt.Errorf("%q is no flag; the user's words belong in task", rest[0])
	}
	return mcp.Flags{Request: options.shape(cmd, planning.Request{}), Settings: changedSettings(cmd), ContextFiles: options.context}, nil
}
