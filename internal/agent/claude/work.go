package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"mvdan.cc/sh/v3/syntax"

	"ralplan/internal/agent"
	"ralplan/internal/agent/client"
	"ralplan/internal/git"
)

// conventions stands in for the files that a restricted client does not load.
const conventions = "Before you change anything, read CLAUDE.md and AGENTS.md if the project has them, and follow them."

// maxTempDir leaves room for the sandbox's sockets, whose paths may have about 104 bytes.
const maxTempDir = 60

// sandbox is the client's setting of that name.
type sandbox struct {
	Enabled           bool `json:"enabled"`
	FailIfUnavailable bool `json:"failIfUnavailable"`
	AutoAllow         bool `json:"autoAllowBashIfSandboxed"`
	AllowUnsandboxed  bool `json:"allowUnsandboxedCommands"`
	Filesystem        struct {
		AllowWrite []string `json:"allowWrite,omitempty"`
		DenyWrite  []string `json:"denyWrite,omitempty"`
		DenyRead   []string `json:"denyRead,omitempty"`
	} `json:"filesystem"`
	Credentials struct {
		EnvVars []variableRule `json:"envVars,omitempty"`
	} `json:"credentials"`
}

type variableRule struct {
	Name string `json:"name"`
	Mode string `json:"mode"`
}

// Work has Claude Code carry out a job in its sandbox: no network, no writing
// outside the job's folder, and no change to git's own files.
func Work(ctx context.Context, job agent.Job) error {
	scratch := client.NewScratch()
	defer scratch.Remove()
	if len(os.TempDir()) > maxTempDir {
		short, err := os.MkdirTemp("/tmp", "ralplan-")
		if err != nil {
			return program.Unprepared(fmt.Errorf("TMPDIR is too long for its sandbox, so set a shorter one: %w", err))
		}
		defer os.RemoveAll(short)
		job.Env = slices.Concat(job.Env, []string{"TMPDIR=" + short})
	}
	call, err := workerCall(ctx, job, scratch)
	if err = errors.Join(err, scratch.Err); err != nil {
		return program.Unprepared(err)
	}
	s := session{
		call: call, notice: job.Activity, meter: meter{spend: job.Spent},
		// The client drops settings that it does not understand without a word.
		started: func(start event) error {
			if !start.Sandboxed {
				return call.Unconfined("it started without one, and may need an update")
			}
			return nil
		},
		called: func(tool string, args json.RawMessage) error {
			job.Activity(call.Quote(activity(job.Dir, tool, args)))
			return nil
		},
	}
	answer, err := s.run(ctx)
	// The sandbox leaves these folders behind, and only empty ones are removed.
	if syscall.Rmdir(filepath.Join(job.Dir, ".claude", ".cc-writes")) == nil {
		_ = syscall.Rmdir(filepath.Join(job.Dir, ".claude"))
	}
	if err != nil {
		return err
	}
	return client.Finished(job, answer)
}

func workerCall(ctx context.Context, job agent.Job, scratch *client.Scratch) (client.Call, error) {
	user, err := readSettings()
	if err != nil {
		return client.Call{}, err
	}
	env := slices.Concat(user.environ(), job.Env)
	if user.login["sandbox"], err = json.Marshal(newSandbox(ctx, job, env)); err != nil {
		return client.Call{}, err
	}
	return client.Call{
		Program: program, Dir: job.Dir, Env: env, Input: message([]block{lastBlock(job.Brief)}),
		Args: append(headless(job.Model, scratch.JSON("settings.json", user.login)),
			"--safe-mode", "--tools", "Read,Grep,Glob,Edit,Write,Bash", "--permission-mode", "acceptEdits",
			"--allowedTools", "Bash", "--append-system-prompt", conventions),
	}, nil
}

func newSandbox(ctx context.Context, job agent.Job, clientEnv []string) sandbox {
	s := sandbox{Enabled: true, FailIfUnavailable: true, AutoAllow: true}
	s.Filesystem.DenyRead = client.Secrets()
	if job.Cache != "" {
		s.Filesystem.AllowWrite = []string{job.Cache}
	}
	// A work tree shares its branches with the user's checkout.
	if shared, err := git.Run(ctx, job.Dir, "rev-parse", "--path-format=absolute", "--git-common-dir"); err == nil {
		s.Filesystem.DenyWrite = []string{shared}
	}
	allowed := client.Names(job.Env)
	for _, name := range client.Names(clientEnv) {
		// The client accepts no other name in a rule.
		if !slices.Contains(allowed, name) && syntax.ValidName(name) {
			s.Credentials.EnvVars = append(s.Credentials.EnvVars, variableRule{name, "deny"})
		}
	}
	return s
}

// activity describes a tool call, as in "edit pay/charge.go".
func activity(dir, tool string, args json.RawMessage) string {
	var input struct {
		Command, Pattern string
		Path             string `json:"file_path"`
	}
	_ = json.Unmarshal(args, &input) // the tool's name alone will do
	if input.Command != "" {
		return "run " + input.Command
	}
	return strings.ToLower(tool) + " " + cmp.Or(strings.TrimPrefix(input.Path, dir+string(filepath.Separator)), input.Pattern)
}
