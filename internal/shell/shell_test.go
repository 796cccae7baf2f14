//go:build unix

package shell

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func command(t *testing.T, line string) Command {
	t.Helper()
	return Command{Line: line, Dir: t.TempDir(), Env: []string{"PATH=" + os.Getenv("PATH"), "GONE=1"}, Stdin: "brief\n", Timeout: time.Minute}
}

func TestLinesBehaveAsInAShell(t *testing.T) {
	t.Setenv("OURS", "leaked")
	for _, c := range []struct {
		line, output string
		exit         int
	}{
		{`cat | tr a-z A-Z`, "BRIEF", 0},
		{`echo out; echo err >&2; exit 3`, "out\nerr", 3},
		{`sh -c 'exit 7' || echo $?`, "7", 0},
		{`sh -c 'kill -9 $$'`, "", 137},
		{`unset GONE; A=1 sh -c 'echo $A$GONE$OURS'`, "1", 0},
		{`no-such-program 2>/dev/null`, "", 127},
		{`echo 'echo "$1" there' >s; chmod +x s; ./s -hi`, "-hi there", 0},
		{`mkfifo up; sh -c 'echo >up; exec sleep 600' & cat up >/dev/null; kill $!; wait; echo ended`, "ended", 0},
		{`sh -c 'sleep 600 & echo $! >pid'; kill -0 $(cat pid) && echo alive`, "alive", 0},
		{`printf '\033[31mred\033[0m\r\n\377'`, "red\n\uFFFD", 0},
		{`sh -c 'while echo y; do :; done' | head -1`, "y", 0},
		{`echo "`, "1:6: reached EOF without closing quote `\"`", 2},
	} {
		result, err := command(t, c.line).Run(t.Context())
		if err != nil || result.Exit != c.exit || result.Output != c.output || result.TimedOut != 0 {
			t.Errorf("%s: got %+v, %v; want %d, %q", c.line, result, err, c.exit, c.output)
		}
	}
}

func TestLongOutputKeepsItsStartAndItsEnd(t *testing.T) {
	result, err := command(t, `seq 500000`).Run(t.Context())
	out := result.Output
	if err != nil || len(out) > headSize+tailSize+40 || !strings.HasPrefix(out, "1\n2\n") || !strings.HasSuffix(out, "\n500000") || !strings.Contains(out, "bytes left out]\n49") {
		t.Fatalf("%d bytes, %v:\n%.200s", len(out), err, out)
	}
}

func TestATimeoutEndsEvenALoopOfBuiltins(t *testing.T) {
	c := command(t, `while true; do :; done`)
	c.Timeout = time.Millisecond
	if result, err := c.Run(t.Context()); err != nil || result.OK() || result.Ending() != "was stopped after 1ms" {
		t.Fatalf("got %+v, %v", result, err)
	}
}

// Each process holds a named pipe open, so its end of file shows that none is left.
func TestNoProcessOutlivesItsLine(t *testing.T) {
	for name, line := range map[string]string{
		"orphan":     `sh -c 'exec 3>held; sleep 600 &'`,
		"background": `mkfifo up; sh -c 'exec 3>held; echo >up; sleep 600' & cat up`,
		"cancelled":  `sh -c 'trap "" TERM; exec 3>held; sleep 600 & sleep 600'`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := command(t, line)
			held := filepath.Join(c.Dir, "held")
			if err := syscall.Mkfifo(held, 0o600); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			ended := make(chan error)
			go func() { _, err := c.Run(ctx); ended <- err }()
			pipe, err := os.Open(held)
			if err != nil {
				t.Fatal(err)
			}
			defer pipe.Close()
			if name == "cancelled" {
				cancel()
			}
			if err := <-ended; !errors.Is(err, ctx.Err()) {
				t.Fatalf("got %v, want %v", err, ctx.Err())
			}
			_ = pipe.SetReadDeadline(time.Now().Add(time.Minute))
			if _, err := io.ReadAll(pipe); err != nil {
				t.Fatalf("a process is left: %v", err)
			}
		})
	}
}
