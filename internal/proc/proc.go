// Package proc starts child processes that cannot outlive their purpose.
package proc

import (
	"context"
	"os/exec"
	"time"
)

// grace is how long a process may take to tidy up, or to let go of its pipes.
const grace = time.Second

// Command is exec.CommandContext for a program that starts others: its whole
// process tree ends with ctx and, on Linux, it is told to end when we do. It has
// no terminal, so Ctrl-C reaches it only through ctx.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = attributes()
	cmd.Cancel = func() error { return endTree(cmd.Process.Pid, grace) }
	cmd.WaitDelay = 2 * grace
	return cmd
}

// Abrupt gives a Command no time to tidy up when its context ends.
func Abrupt(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return endTree(cmd.Process.Pid, 0) }
}
