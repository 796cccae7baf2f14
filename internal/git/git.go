// Package git is the one way in which ralplan calls git.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"ralplan/internal/proc"
)

// ErrNotInstalled means that there is no git on PATH.
var ErrNotInstalled = errors.New("git is not on PATH; install git and try again")

// inert switches off the settings by which a repository has git start a program.
// Content filters stay, since a checkout needs them; diffs need --no-ext-diff
// and --no-textconv from their caller.
var inert = []string{
	"-c", "core.fsmonitor=false",
	"-c", "core.hooksPath=" + os.DevNull,
	"-c", "log.showSignature=false",
	"-c", "core.quotePath=false",
	"-c", "color.ui=false",
	"--no-pager",
}

// Redirects reports a NAME=value that would point git away from its folder, as
// those do that git sets for its hooks.
func Redirects(pair string) bool {
	switch name, _, _ := strings.Cut(pair, "="); name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX":
		return true
	}
	return false
}

// Command prepares git in dir. It runs no hook, asks nothing and reaches no
// remote, not even to fill in a partial clone. Ctrl-C reaches it only through ctx.
func Command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := proc.Command(ctx, "git", slices.Concat(inert, args)...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), Redirects)
	cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0")
	return cmd
}

// Run returns git's standard output without its final line end, even if git
// fails. The error holds git's standard error and wraps the *exec.ExitError.
func Run(ctx context.Context, dir string, args ...string) (string, error) {
	return Output(ctx, Command(ctx, dir, args...))
}

// Output is Run for a Command that was given input or more variables.
func Output(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	output := strings.TrimSuffix(stdout.String(), "\n")
	switch {
	case err == nil:
		return output, nil
	case ctx.Err() != nil:
		return output, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return output, ErrNotInstalled
	case stderr.Len() == 0:
		return output, fmt.Errorf("git %s: %w", subcommand(cmd.Args[1:]), err)
	}
	return output, fmt.Errorf("git %s: %s (%w)", subcommand(cmd.Args[1:]), bytes.TrimSpace(stderr.Bytes()), err)
}

// Fields splits the output of a command that was given -z.
func Fields(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

func subcommand(args []string) string {
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") {
			return arg
		}
	}
	return strings.Join(args, " ")
}

// AnsweredNo reports exit status 1, by which many commands say no rather than fail.
func AnsweredNo(err error) bool {
	exit, exited := errors.AsType[*exec.ExitError](err)
	return exited && exit.ExitCode() == 1
}
