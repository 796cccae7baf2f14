package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"ralplan/internal/proc"
)

// lab is a temporary folder with the programs under test.
type lab struct{ dir, clients string }

func newLab(ctx context.Context, clients string) (lab, error) {
	clients, err := filepath.Abs(clients)
	if err != nil {
		return lab{}, err
	}
	dir, err := os.MkdirTemp("", "bench-")
	if err != nil {
		return lab{}, err
	}
	l := lab{dir, clients}
	if err := l.install(ctx); err != nil {
		l.remove()
		return lab{}, err
	}
	return l, nil
}

func (l lab) install(ctx context.Context) error {
	if output, err := proc.Command(ctx, "go", "build", "-o", l.program("ralplan"), "ralplan/cmd/ralplan").CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build ralplan: %w\n%s", err, output)
	}
	for _, program := range []string{l.module(".bin/claude"), "node", "git"} {
		// One that is missing fails only the rows that need it.
		if path, err := exec.LookPath(program); err == nil {
			if err := os.Symlink(path, l.program(filepath.Base(program))); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l lab) remove()                    { _ = os.RemoveAll(l.dir) }
func (l lab) program(name string) string { return filepath.Join(l.dir, "bin", name) }
func (l lab) module(name string) string  { return filepath.Join(l.clients, "node_modules", name) }

// site is a fresh repository and home for one run. Its environment is built from
// nothing, so that no real key, login or setting takes part.
type site struct {
	lab
	repo string
	env  []string
}

func (l lab) newSite(ctx context.Context, w workload) (site, error) {
	top := filepath.Join(l.dir, "run")
	s := site{lab: l, repo: filepath.Join(top, "repo"), env: []string{
		"HOME=" + filepath.Join(top, "home"), "TMPDIR=" + filepath.Join(top, "tmp"), "PATH=" + l.program("") + ":/usr/bin:/bin", "LANG=C.UTF-8",
		"ANTHROPIC_API_KEY=dummy-key", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
	}}
	err := os.RemoveAll(top)
	for _, dir := range []string{"home", "tmp", "repo/src"} {
		err = errors.Join(err, os.MkdirAll(filepath.Join(top, dir), 0o755))
	}
	for _, name := range w.files {
		err = errors.Join(err, os.WriteFile(filepath.Join(s.repo, sourcePath(name)), []byte(source(name)), 0o644))
	}
	return s, errors.Join(err,
		s.do(ctx, "git", "init", "-q", "-b", "main"), s.do(ctx, "git", "add", "."),
		s.do(ctx, "git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-qm", "Start"))
}

func (s site) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := proc.Command(ctx, s.program(args[0]), args[1:]...)
	cmd.Dir, cmd.Env = s.repo, s.env
	return cmd
}

// settle waits for what a run has left behind, such as OMC's worker for the end
// of a session, which would disturb the next run. Its time is not counted.
func (s site) settle(ctx context.Context) error {
	isHere := func(link string) bool {
		folder, _ := os.Readlink(link)
		return folder == s.repo
	}
	for deadline := time.Now().Add(time.Minute); ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		if folders, _ := filepath.Glob("/proc/[0-9]*/cwd"); !slices.ContainsFunc(folders, isHere) {
			break
		}
		if time.Now().After(deadline) {
			return errors.New("a process is still running in " + s.repo)
		}
	}
	return ctx.Err()
}

func (s site) do(ctx context.Context, args ...string) error {
	if output, err := s.command(ctx, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%q: %w\n%s", args, err, output)
	}
	return nil
}
