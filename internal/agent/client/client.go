// Package client is what the claude and codex backends share: running an agent
// client as a child process, and making sense of how it fails.
package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"ralplan/internal/agent"
	"ralplan/internal/proc"
)

// Program is an agent client.
type Program struct {
	Name    string // on the PATH
	Title   string
	Package string // on npm
	Login   string // the command that logs in
}

// Installed returns nil, or an error that is agent.ErrNotInstalled.
func (p Program) Installed() error {
	if _, err := exec.LookPath(p.Name); err != nil {
		return fmt.Errorf("%s is %w; get it with `npm install -g %s`", p.Title, agent.ErrNotInstalled, p.Package)
	}
	return nil
}

// Call is one run of a client. Secrets go in Env or Input, never in Args.
type Call struct {
	Program
	Args, Env  []string
	Dir, Input string
	// Abrupt ends the client without time to tidy up.
	Abrupt bool
}

func (c Call) command(ctx context.Context) *exec.Cmd {
	cmd := proc.Command(ctx, c.Name, c.Args...)
	cmd.Dir, cmd.Env, cmd.Stdin = c.Dir, c.Env, strings.NewReader(c.Input)
	if c.Abrupt {
		proc.Abrupt(cmd)
	}
	return cmd
}

// Probe runs a command that answers by its exit status, and returns what it said.
func (c Call) Probe(ctx context.Context) (ok bool, said string, err error) {
	limited, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	output, err := c.command(limited).CombinedOutput()
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return false, "", ctx.Err()
	case err != nil && (!exited || limited.Err() != nil):
		return false, "", c.fail(agent.Fatal, "does not run: %v; install it again", err)
	}
	return err == nil, c.scrub(string(output)), nil
}

// LoginStatus runs the command that shows a client's login, and returns what it
// said. A failure in which it does not say loggedOut has some other cause.
func (c Call) LoginStatus(ctx context.Context, loggedOut string) (string, error) {
	ok, said, err := c.Probe(ctx)
	switch {
	case ok || err != nil:
		return said, err
	case strings.Contains(said, loggedOut):
		return "", fmt.Errorf("%s is not logged in; run `%s`", c.Title, c.Login)
	}
	return "", c.Unprepared(errors.New(c.Quote(withoutWarnings(said))))
}

// Stream runs a client and hands each line of JSON that it prints to handle,
// until that reports the last event or an error. Either ends the client.
func Stream[Event any](ctx context.Context, c Call, handle func(Event) (last bool, err error)) error {
	if err := c.Installed(); err != nil {
		return &agent.Failure{Kind: agent.Fatal, Message: err.Error()}
	}
	if os.Getenv("CODEX_SANDBOX_NETWORK_DISABLED") == "1" {
		return c.fail(agent.Fatal, "cannot reach a model from inside Codex's sandbox, which has no network; let ralplan run outside it")
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := c.command(running)
	var stderr tail
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return errOr(ctx, c.fail(agent.Fatal, "could not be started: %v; check it with `ralplan doctor`", err))
	}

	last, err := readEvents(bufio.NewReader(stdout), handle)
	if last || err != nil {
		stop()
	}
	exit := cmd.Wait()
	switch {
	case last && err == nil:
		return nil
	case err == nil:
		err = c.crashed(exit, cmd.ProcessState.Exited(), string(stderr))
	}
	return errOr(ctx, err)
}

func readEvents[Event any](lines *bufio.Reader, handle func(Event) (bool, error)) (last bool, err error) {
	for more := true; more && !last && err == nil; {
		line, end := lines.ReadBytes('\n')
		more = end == nil
		// A field that has another type in another kind of event must not hide the rest.
		var event Event
		if _, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(line, &event)); !broken {
			last, err = handle(event)
		}
	}
	return last, err
}

// errOr prefers the context's error: it is why the client ended.
func errOr(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// tail keeps the last lines of what a client prints on standard error.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const keep = 16 << 10
	if *t = append(*t, data...); len(*t) > keep {
		_, *t, _ = bytes.Cut((*t)[len(*t)-keep:], []byte("\n"))
	}
	return len(data), nil
}
