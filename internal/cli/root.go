// Package cli is the command line: one file a command, each a thin face over
// the packages below.
package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// Main runs the program and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	return a.exitStatus(ctx, newRoot(a).ExecuteContext(ctx))
}

var commands []func(*app) *cobra.Command

func register(constructors ...func(*app) *cobra.Command) {
	commands = append(commands, constructors...)
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{Use: "ralplan", SilenceErrors: true, SilenceUsage: true}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as one JSON object")
	for _, newCommand := range commands {
		root.AddCommand(newCommand(a))
	}
	return root
}
