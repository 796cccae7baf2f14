// Package cli is the command line: one file a command, each a thin face over
// the packages below.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/spf13/cobra"

	"ralplan/internal/text"
	"ralplan/internal/version"
)

// Main runs the program and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	return a.exitStatus(ctx, newRoot(a).ExecuteContext(ctx))
}

func addCommands(root *cobra.Command, a *app) {
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			a.completeFirstArgument(command)
		}
		root.AddCommand(commands...)
	}
	group("Plan", newPlan(a), newRevise(a), newReview(a), newAsk(a), newStatus(a), newResume(a), newCancel(a))
	group("Decide", newList(a), newShow(a), newOpen(a), newApprove(a), newReject(a))
	group("Carry out", newTeam(a), newRalph(a))
	group("With no model", newDemo(a), newCheck(a), newGate(a), newContext(a))
	group("For agents", newNext(a), newSubmit(a), newLook(a), newTools(a), newMCP(a), newHook(a))
	group("Set up", newDoctor(a), newSetup(a))
	root.SetHelpCommandGroupID("Set up")
	root.SetCompletionCommandGroupID("Set up")
	// Cobra answers an unknown shell with its help and exit 0, which a start-up file would source.
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args = cobra.ArbitraryArgs
	completion.RunE = func(*cobra.Command, []string) error {
		return errors.New("usage: ralplan completion bash|zsh|fish|powershell")
	}
}

func newRoot(a *app) *cobra.Command {
	root := newPlan(a)
	root.Use = `ralplan "task"`
	root.Short = "Argue a plan to consensus before any code changes"
	root.Long = `ralplan plans a change that would be costly to undo. An Analyst, a Planner, an
Architect and a Critic argue it out in at most five rounds. The plan is saved in
.omc/plans, and nothing touches the code until you approve it.

Exit status: 0 yes, 1 no, 2 error, 3 paused and resumable, 130 interrupted.`
	root.Example = `  ralplan demo                              watch a recorded run; needs no model
  ralplan "add retry for failed payments"   plan a change
  ralplan approve                           read what is at stake, and say yes
  ralplan team                              carry it out on a new branch`
	root.Args = refuseMistypedCommand
	root.Version = version.String()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as one JSON object")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		a.json = a.json || slices.Contains(os.Args, "--json") // parsing stops at the bad flag
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	runPlan := root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && cmd.Flags().NFlag() == 0 {
			return cmd.Help()
		}
		return runPlan(cmd, args)
	}
	addCommands(root, a)
	return root
}

// refuseMistypedCommand keeps a slip of the hand from starting a paid run: a
// bare word is taken for a command, never for a task.
func refuseMistypedCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 || args[0] == "" || args[0] == "-" || strings.ContainsFunc(args[0], func(r rune) bool { return r > unicode.MaxASCII || unicode.IsSpace(r) }) {
		return nil
	}
	names := []string{"--version"}
	for _, command := range root.Commands() {
		if command.IsAvailableCommand() {
			names = append(names, command.Name())
		}
	}
	advice := "`ralplan --help` lists the commands."
	if near, ok := text.Nearest(args[0], names); ok && len(args) <= 3 {
		advice = "Did you mean `ralplan " + near + "`?"
	}
	return fmt.Errorf("unknown command %q. %s To plan it as a task: ralplan plan %q", args[0], advice, strings.Join(args, " "))
}

// arguments is cobra's count of arguments, with an error that shows the usage.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("got %s; usage: %s", text.Count(len(args), "argument"), cmd.UseLine())
		}
		return nil
	}
}
