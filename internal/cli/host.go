package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"ralplan/internal/consensus"
	"ralplan/internal/planning"
	"ralplan/internal/repo"
	"ralplan/internal/text"
)

func newNext(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "next [RUN]",
		Short: "Print the open turn of a run on the host backend",
		Long: `With --backend host, ralplan calls no model: any agent answers the turns. next
prints the open turn's brief and the schema of its reply, and exits 3 while one
is open. Answer each turn in a fresh context, so that the roles stay apart.`,
		Example: "  ralplan \"add retry for failed payments\" --backend host\n  ralplan next --json",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			id, err := a.runID(args)
			if err != nil {
				return err
			}
			driver, err := a.driver(cmd)
			if err != nil {
				return err
			}
			report, err := driver.Next(cmd.Context(), id)
			if err != nil || report.Turn == nil || a.json {
				return a.conclude(report, err)
			}
			return printTurn(a.stdout, report.Turn)
		},
	}
}

func printTurn(w io.Writer, turn *planning.OpenTurn) error {
	schema, err := json.Marshal(turn.Schema)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s\n\n# How to reply\n\n", text.Printable(turn.Prompt))
	if turn.Role != consensus.User {
		fmt.Fprintf(w, "Your tools are `ralplan look %s TOOL 'JSON'`:\n\n", turn.ID)
		for _, tool := range repo.Tools() {
			fmt.Fprintf(w, "- %s %s: %s\n", tool.Name, tool.Schema.PropertyOrder, tool.Description)
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintf(w, "Send one JSON object with `ralplan submit %s FILE` (- is standard input), in this schema:\n\n%s\n", turn.ID, schema)
	return errPaused
}

func newSubmit(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "submit TURN FILE",
		Short: "Answer the open turn of a run on the host backend",
		Long: `Answer a turn with a file of JSON; - is standard input. A reply that cannot be
used changes nothing, and the turn stays open. With --json the result holds the
next turn.`,
		Example: "  ralplan submit k3f9a2qx.1 reply.json",
		Args:    arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			reply, err := a.file(args[1])
			if err != nil {
				return err
			}
			return a.drive(cmd, func(ctx context.Context, d *planning.Driver) (planning.Report, error) {
				return d.Submit(ctx, args[0], json.RawMessage(reply))
			})
		},
	}
}

func newLook(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "look TURN TOOL [JSON]",
		Short: "Use a role's read-only tools in a turn on the host backend",
		Long: `Run list, read, search, symbol or history as every role does. The result is also
handed to the later roles, so that they need not look it up again.`,
		Example: `  ralplan look k3f9a2qx.1 read '{"path":"pay/charge.go","from":30,"to":80}'`,
		Args:    arguments(2, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			driver, err := a.driver(cmd)
			if err != nil {
				return err
			}
			args = append(args, "{}")
			found, err := driver.Look(cmd.Context(), args[0], repo.Lookup{Tool: args[1], Args: json.RawMessage(args[2])})
			if err != nil {
				return err
			}
			return result(a, struct {
				Result string `json:"result"`
			}{found}, func(w io.Writer) { fmt.Fprintln(w, text.Printable(found)) })
		},
	}
}
