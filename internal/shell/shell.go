// Package shell runs a line of shell the same way on every system, and leaves
// no process of it behind.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// The exit statuses that shells give a meaning.
const (
	exitSyntax        = 2
	exitNotExecutable = 126
	exitNotFound      = 127
)

// Command is a line and all that it may see.
type Command struct {
	Line    string
	Dir     string
	Env     []string
	Stdin   string
	Timeout time.Duration
}

// Result is how a line ended.
type Result struct {
	Exit     int
	TimedOut time.Duration // the timeout, if it was reached
	// Output is standard output and standard error, with the middle of a long one left out.
	Output string
}

// OK reports success.
func (r Result) OK() bool { return r.Exit == 0 && r.TimedOut == 0 }

// CouldNotStart reports a program that is missing or cannot be run.
func (r Result) CouldNotStart() bool { return r.Exit == exitNotFound || r.Exit == exitNotExecutable }

// Ending completes a sentence whose subject is the line.
func (r Result) Ending() string {
	if r.TimedOut > 0 {
		return fmt.Sprintf("was stopped after %s", r.TimedOut)
	}
	return fmt.Sprintf("exited with status %d", r.Exit)
}

// Valid says why line is not shell.
func Valid(line string) error {
	_, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	return err
}

// Run runs the line to its end, and then ends whatever it left in the
// background. A line that fails is a Result; the error is ctx's or the system's.
func (c Command) Run(ctx context.Context) (Result, error) {
	// A real pipe, so that no command's Wait waits for a daemon that inherited it.
	reader, writer, err := os.Pipe()
	if err != nil {
		return Result{}, err
	}
	defer reader.Close()
	var output clipped
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(&output, reader)
	}()

	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	children := newChildren(limited)
	err = children.interpret(limited, c.Line, interp.Dir(c.Dir), interp.Env(expand.ListEnviron(c.Env...)),
		interp.StdIO(strings.NewReader(c.Stdin), writer, writer))
	var result Result
	if limited.Err() != nil {
		result.TimedOut = c.Timeout
	} else if status, ok := errors.AsType[interp.ExitStatus](err); ok {
		result.Exit = int(status)
	} else if err != nil {
		result.Exit = exitSyntax
		fmt.Fprintln(writer, err)
	}
	cancel()
	children.end()

	writer.Close()
	select {
	case <-drained:
	case <-time.After(time.Second): // a daemon in a session of its own holds the pipe
	}
	result.Output = output.String()
	return result, ctx.Err()
}
