package codex

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"ralplan/internal/agent"
	"ralplan/internal/agent/client"
)

// profile names the permissions of a worker.
const profile = "ralplan"

// Work has Codex carry out a job in its sandbox: no network, no writing outside
// the job's folder, and no change to git's own files.
func Work(ctx context.Context, job agent.Job) error {
	scratch := client.NewScratch()
	defer scratch.Remove()
	user, err := readSettings(job.Model)
	if err = errors.Join(err, scratch.Err); err != nil {
		return program.Unprepared(err)
	}
	files := table{":root": "read", ":workspace_roots": table{".": "write"}, scratch.Dir: "write"}
	if job.Cache != "" {
		files[job.Cache] = "write"
	}
	for _, path := range client.Secrets() {
		files[path] = "deny"
	}
	visible := slices.Concat(job.Env, []string{"TMPDIR=" + scratch.Dir})
	call := client.Call{Program: program, Dir: job.Dir, Env: slices.Concat(user.env, visible), Input: job.Brief}
	permissions := table{"permissions." + profile + ".filesystem": files}
	if err := checkSandbox(ctx, call, permissions); err != nil {
		return err
	}
	call.Args = user.headless(table{
		"default_permissions":                   profile,
		"shell_environment_policy.include_only": client.Names(visible),
		"allow_login_shell":                     false, // a profile would export the user's keys again
	}, permissions.arguments()...)

	s := session{call: call, notice: job.Activity, spend: job.Spent, started: func(i item) error {
		if doing := activity(job.Dir, i); doing != "" {
			job.Activity(call.Quote(doing))
		}
		return nil
	}}
	answer, err := s.run(ctx)
	// A sandbox that was stopped leaves these folders behind, and only empty ones are removed.
	for _, name := range []string{".agents", ".aws", ".codex"} {
		_ = syscall.Rmdir(filepath.Join(job.Dir, name))
	}
	if err != nil {
		return err
	}
	return client.Finished(job, answer)
}

// checkSandbox runs one command in the sandbox. Without one, Codex would spend
// its tokens watching every command fail.
func checkSandbox(ctx context.Context, call client.Call, permissions table) error {
	if err := program.Installed(); err != nil {
		return &agent.Failure{Kind: agent.Fatal, Message: err.Error()}
	}
	call.Args = slices.Concat([]string{"sandbox", "-P", profile}, permissions.arguments(), []string{"--", "git", "--version"})
	call.Input = ""
	ok, said, err := call.Probe(ctx)
	if ok || err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSpace(said), "\n")
	return call.Unconfined(lines[len(lines)-1])
}

// activity describes a tool call, as in "edit pay/charge.go".
func activity(dir string, i item) string {
	switch {
	case i.Command != "":
		return "run " + i.Command
	case len(i.Changes) > 0:
		return "edit " + strings.TrimPrefix(i.Changes[0].Path, dir+string(filepath.Separator))
	}
	return ""
}
