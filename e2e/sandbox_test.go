package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// tools is all that a sandbox has on its PATH, so that it finds no agent client
// of the developer's.
var tools = strings.Fields(`ralplan git go gofmt node sh bash env bwrap socat rg
	cat chmod cp dirname echo false find grep head ln ls mkdir mv printf rm sed sleep sort tail test touch tr true uname wc`)

var goEnv = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
})

// sandbox is an empty folder, a fresh home and an environment built from nothing.
type sandbox struct {
	t              testing.TB
	dir, home, bin string
	env            []string
}

func newSandbox(tb testing.TB) *sandbox {
	tb.Helper()
	top, err := filepath.EvalSymlinks(tb.TempDir())
	must(tb, err)
	s := &sandbox{t: tb, dir: filepath.Join(top, "repo"), home: filepath.Join(top, "home"), bin: filepath.Join(top, "bin")}
	temp := filepath.Join(top, "tmp")
	for _, dir := range []string{s.dir, s.home, s.bin, temp} {
		must(tb, os.Mkdir(dir, 0o755))
	}
	for _, name := range tools {
		if path, err := exec.LookPath(name); err == nil {
			must(tb, os.Symlink(path, filepath.Join(s.bin, name)))
		}
	}
	caches, err := goEnv()
	must(tb, err)
	buildCache, moduleCache, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	s.write(filepath.Join(s.home, ".gitconfig"), "[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
	s.write(filepath.Join(s.home, ".config/go/telemetry/mode"), "off")
	s.env = []string{
		"HOME=" + s.home, "PATH=" + s.bin, "TMPDIR=" + temp, "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
		"GOCACHE=" + buildCache, "GOMODCACHE=" + moduleCache, "GOPROXY=off", "GOTOOLCHAIN=local", "CGO_ENABLED=0",
	}
	return s
}

// setenv adds NAME=VALUE pairs, which win over earlier ones.
func (s *sandbox) setenv(pairs ...string) { s.env = append(s.env, pairs...) }

// path resolves name against the sandbox's folder.
func (s *sandbox) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.dir, name)
}

func (s *sandbox) write(name, content string) {
	s.t.Helper()
	must(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	must(s.t, os.WriteFile(s.path(name), []byte(content), 0o644))
}

func (s *sandbox) read(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(s.path(name))
	must(s.t, err)
	return string(content)
}

// commit makes the folder a repository, if need be, and commits all that it holds.
func (s *sandbox) commit() {
	s.t.Helper()
	s.run("git", "init", "-q").wantExit(0)
	s.run("git", "add", "-A").wantExit(0)
	s.run("git", "commit", "-qm", "commit", "--allow-empty").wantExit(0)
}

// command prepares a program of the sandbox. The deadline only ends a hung test.
func (s *sandbox) command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.t.Context(), 5*time.Minute)
	s.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, filepath.Join(s.bin, name), args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.dir, s.env, 5*time.Second
	return cmd
}

func (s *sandbox) run(name string, args ...string) outcome {
	s.t.Helper()
	return s.finish(s.command(name, args...))
}

func (s *sandbox) ralplan(args ...string) outcome {
	s.t.Helper()
	return s.run("ralplan", args...)
}

// finish runs a prepared command to its end.
func (s *sandbox) finish(cmd *exec.Cmd) outcome {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(s.t, err)
	}
	return outcome{s.t, cmd.Args, stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// outcome is how a command ended.
type outcome struct {
	t              testing.TB
	args           []string
	stdout, stderr string
	exit           int
}

func (o outcome) wantExit(exit int) outcome {
	o.t.Helper()
	if o.exit != exit {
		o.t.Fatalf("%q: exit %d, want %d\n%s%s", o.args, o.exit, exit, o.stdout, o.stderr)
	}
	return o
}

// wantOutput looks for each piece on standard output and standard error.
func (o outcome) wantOutput(pieces ...string) outcome {
	o.t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(o.stdout+o.stderr, piece) {
			o.t.Fatalf("%q: no %q in\n%s%s", o.args, piece, o.stdout, o.stderr)
		}
	}
	return o
}

// decode reads the one JSON object that a command printed.
func decode[T any](o outcome) T {
	o.t.Helper()
	var value T
	if err := json.Unmarshal([]byte(o.stdout), &value); err != nil {
		o.t.Fatalf("%q: %v in\n%s%s", o.args, err, o.stdout, o.stderr)
	}
	return value
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
