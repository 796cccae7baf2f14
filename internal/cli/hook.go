package cli

import (
	"github.com/spf13/cobra"

	"ralplan/internal/hook"
	"ralplan/internal/host"
	"ralplan/internal/text"
)

func newHook(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "hook claude|codex|cursor",
		Short: "Answer one hook event of a host",
		Long: `Read a host's hook event from standard input, and print what ralplan has to say
to it, which is mostly nothing. It keeps the freeze and the gate. ralplan setup
has the host call it.`,
		Example: "  ralplan hook claude < event.json",
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			h, err := host.Parse(args[0])
			if err != nil {
				return err
			}
			if err := hook.Answer(cmd.Context(), h, a.stdin, a.stdout); err != nil {
				// To a host, exit status 2 means "block": every prompt, and the end of every turn.
				return refusalError{err}
			}
			return nil
		},
	}
}

// thaw ends the freeze of the conversations that follow a run, or that have none.
func (a *app) thaw(root, run string) (bool, error) {
	count, err := hook.Thaw(root, run)
	if count > 0 {
		a.notef("The freeze of %s has ended.", text.Count(count, "conversation"))
	}
	return count > 0, err
}
