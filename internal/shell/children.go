package shell

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"ralplan/internal/proc"
)

// killProgram stands for the kill builtin, which the interpreter lacks.
const killProgram = "\x00kill"

// children are the processes that one line starts.
type children struct {
	mu sync.Mutex
	// current ends the programs that run now, and is then replaced.
	current    context.Context
	endCurrent context.CancelFunc
	ended      bool
	running    sync.WaitGroup
	tethers    []*tether // of programs that have exited and left something running
}

func newChildren(ctx context.Context) *children {
	c := &children{}
	c.current, c.endCurrent = context.WithCancel(ctx)
	return c
}

func (c *children) interpret(ctx context.Context, script string, options ...interp.RunnerOption) error {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return err
	}
	runner, err := interp.New(append(options, interp.CallHandler(c.call),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return c.exec }))...)
	if err != nil {
		return err
	}
	return runner.Run(ctx, file)
}

// call makes `server & probe; kill $!` work. The interpreter's jobs are
// goroutines named g1, g2, so killing one ends all that is in the background.
func (c *children) call(ctx context.Context, args []string) ([]string, error) {
	if args[0] != "kill" {
		return args, nil
	}
	if target := args[len(args)-1]; !strings.HasPrefix(target, "g") && !strings.HasPrefix(target, "%") {
		return append([]string{killProgram}, args[1:]...), nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.endCurrent()
	c.current, c.endCurrent = context.WithCancel(ctx)
	return []string{"true"}, nil
}

func (c *children) exec(ctx context.Context, args []string) error {
	if args[0] == killProgram {
		args = append([]string{"sh", "-c", `kill "$@"`, "kill"}, args[1:]...)
	}
	hc := interp.HandlerCtx(ctx)
	path, err := interp.LookPathDir(hc.Dir, hc.Env, args[0])
	if err != nil {
		fmt.Fprintln(hc.Stderr, err)
		return interp.ExitStatus(exitNotFound)
	}
	env := exported(hc.Env)
	err = c.run(func(ctx context.Context) *exec.Cmd {
		cmd := proc.Command(ctx, path)
		cmd.Args, cmd.Dir, cmd.Env = args, hc.Dir, env
		cmd.Stdin, cmd.Stdout, cmd.Stderr = hc.Stdin, hc.Stdout, hc.Stderr
		return cmd
	})
	if errors.Is(err, syscall.ENOEXEC) { // a script with no #! line
		var script []byte
		if script, err = os.ReadFile(path); err == nil {
			return c.interpret(ctx, string(script), interp.Dir(hc.Dir), interp.Env(expand.ListEnviron(env...)),
				interp.StdIO(hc.Stdin, hc.Stdout, hc.Stderr), interp.Params(append([]string{"--"}, args[1:]...)...))
		}
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if status := exit.Sys().(syscall.WaitStatus); status.Signaled() {
			return interp.ExitStatus(128 + int(status.Signal()))
		}
		// Windows has statuses above 255, which must not wrap round to success.
		return interp.ExitStatus(min(uint(exit.ExitCode()), 255))
	}
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	fmt.Fprintln(hc.Stderr, err)
	return interp.ExitStatus(exitNotExecutable)
}

func (c *children) run(prepare func(context.Context) *exec.Cmd) error {
	c.mu.Lock()
	if c.ended {
		c.mu.Unlock()
		return context.Canceled
	}
	cmd := prepare(c.current)
	c.running.Add(1)
	c.mu.Unlock()
	defer c.running.Done()

	t, err := startTethered(cmd)
	if err != nil {
		return err
	}
	err = cmd.Wait()
	if !t.release() {
		c.mu.Lock()
		c.tethers = append(c.tethers, t)
		c.mu.Unlock()
	}
	return err
}

// end returns once nothing that the line started is left.
func (c *children) end() {
	c.mu.Lock()
	c.ended = true
	c.endCurrent()
	c.mu.Unlock()
	c.running.Wait()
	for _, t := range c.tethers {
		t.cut()
	}
}

// exported is never nil, which to os/exec would mean our own environment.
func exported(env expand.Environ) []string {
	pairs := map[string]string{}
	for name, v := range env.Each {
		if delete(pairs, name); v.IsSet() && v.Exported && v.Kind == expand.String {
			pairs[name] = name + "=" + v.String()
		}
	}
	return slices.AppendSeq([]string{}, maps.Values(pairs))
}
