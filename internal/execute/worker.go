package execute

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ralplan/internal/agent"
	"ralplan/internal/agent/claude"
	"ralplan/internal/agent/codex"
	"ralplan/internal/git"
	"ralplan/internal/shell"
	"ralplan/internal/worktree"
)

// Worker changes the files of one task.
type Worker interface {
	fmt.Stringer
	// work returns an error only if no worker can go on.
	work(ctx context.Context, a assignment) (parting, error)
}

// parting is how a worker ended. It can explain a failure, and never proves success.
type parting struct {
	Fault string `json:"fault,omitempty"` // a sentence, if it ended badly
	Words string `json:"words,omitempty"`
}

// maxWords bounds what is kept of a client's last message, in characters.
const maxWords = 4000

func (p parting) failure(reason string) Failure {
	return Failure{Reason: strings.TrimSpace(p.Fault + " " + reason), Output: p.Words}
}

type assignment struct {
	agent.Job
	task    int
	timeout time.Duration
	cache   string
}

// ChooseWorker returns the worker that spec names: claude[:MODEL], codex[:MODEL]
// or a shell command. With no spec it is the first client that is ready.
func ChooseWorker(ctx context.Context, spec string) (Worker, error) {
	clients := []clientWorker{{name: "claude", login: claude.Login, run: claude.Work}, {name: "codex", login: codex.Login, run: codex.Work}}
	name, model, _ := strings.Cut(strings.TrimSpace(spec), ":")
	var unready []string
	for _, c := range clients {
		if name != "" && !strings.EqualFold(name, c.name) {
			continue
		}
		c.model = model
		_, err := c.login(ctx)
		if err == nil || name != "" {
			return c, err
		}
		unready = append(unready, err.Error())
	}
	if name == "" {
		return nil, fmt.Errorf("no worker is ready:%s\nOr name any command that edits files with --worker", indented(unready))
	}
	if err := shell.Valid(spec); err != nil {
		return nil, fmt.Errorf("--worker is neither claude, codex nor a shell command: %w", err)
	}
	return commandWorker(spec), nil
}

// clientWorker is a coding agent, confined to the task's tree.
type clientWorker struct {
	name, model string
	login       func(context.Context) (string, error)
	run         func(context.Context, agent.Job) error
}

func (c clientWorker) String() string { return strings.TrimSuffix(c.name+":"+c.model, ":") }

// caches are the variables by which compilers find a folder to write in. A confined
// worker gets the run's own: in the user's it could plant a result for a later build.
var caches = map[string]string{"GOCACHE": "go", "npm_config_cache": "npm", "UV_CACHE_DIR": "uv", "CCACHE_DIR": "ccache", "GOLANGCI_LINT_CACHE": "golangci"}

func (c clientWorker) work(ctx context.Context, a assignment) (parting, error) {
	if err := os.MkdirAll(a.cache, 0o700); err != nil {
		return parting{}, err
	}
	a.Model, a.Cache = c.model, a.cache
	for name, folder := range caches {
		a.Env = append(slices.DeleteFunc(a.Env, func(pair string) bool { return strings.HasPrefix(pair, name+"=") }), name+"="+filepath.Join(a.cache, folder))
	}
	var p parting
	a.Said = func(words string) { p.Words = fmt.Sprintf("%.*s", maxWords, words) }
	limited, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	err := c.run(limited, a.Job)
	if ctx.Err() != nil || err == nil {
		return p, ctx.Err()
	}
	if limited.Err() != nil {
		return parting{Fault: fmt.Sprintf("The worker was stopped after %s.", a.timeout)}, nil
	}
	if failure, ok := errors.AsType[*agent.Failure](err); ok && failure.Kind == agent.Malformed {
		return parting{"The worker broke off.", failure.Message}, nil
	}
	return p, err
}

// commandWorker is the user's own command. It is not confined, and it sees the
// whole environment, since it may need a key of its own.
type commandWorker string

func (c commandWorker) String() string { return string(c) }

func (c commandWorker) work(ctx context.Context, a assignment) (parting, error) {
	env := slices.DeleteFunc(os.Environ(), git.Redirects)
	env = append(env, "RALPLAN_TASK="+strconv.Itoa(a.task), worktree.WorkerMark)
	result, err := shell.Command{Line: string(c), Dir: a.Dir, Env: env, Stdin: a.Brief, Timeout: a.timeout}.Run(ctx)
	switch {
	case err != nil || result.OK():
		return parting{Words: result.Output}, err
	case result.CouldNotStart():
		return parting{}, fmt.Errorf("the worker could not be started: %s\nIt runs in the task's work tree, so name a script by its absolute path", agent.Excerpt(result.Output))
	}
	return parting{"The worker " + result.Ending() + ".", result.Output}, nil
}
