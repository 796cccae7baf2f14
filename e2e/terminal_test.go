package e2e

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// What a terminal sends for some keys.
const (
	keyEnter = "\r"
	keyUp    = "\x1b[A"
	keyDown  = "\x1b[B"
	keyCtrlC = "\x03"
	keyCtrlD = "\x04"
)

// terminal is ralplan in a real pseudo-terminal of 80 columns.
type terminal struct {
	s     *sandbox
	cmd   *exec.Cmd
	tty   *os.File
	ended chan struct{}

	mu     sync.Mutex
	output []byte
	seen   int // how much of the text expect has passed
}

func (s *sandbox) inTerminal(args ...string) *terminal {
	s.t.Helper()
	t := &terminal{s: s, cmd: s.command("ralplan", args...), ended: make(chan struct{})}
	t.cmd.Env = append([]string{"TERM=xterm-256color"}, t.cmd.Env...)
	var err error
	t.tty, err = pty.StartWithSize(t.cmd, &pty.Winsize{Rows: 50, Cols: 80})
	must(s.t, err)
	s.t.Cleanup(func() { t.tty.Close() })
	go func() {
		defer close(t.ended)
		buffer := make([]byte, 4096)
		for err := error(nil); err == nil; {
			var n int
			n, err = t.tty.Read(buffer)
			t.mu.Lock()
			t.output = append(t.output, buffer[:n]...)
			t.mu.Unlock()
		}
		_ = t.cmd.Wait()
	}()
	return t
}

// raw is all that has reached the terminal.
func (t *terminal) raw() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.output)
}

func (t *terminal) text() string { return strings.ReplaceAll(ansi.Strip(t.raw()), "\r", "") }

// expect waits until the pieces have appeared in order, after those of the last call.
func (t *terminal) expect(pieces ...string) *terminal {
	t.s.t.Helper()
	for _, piece := range pieces {
		t.until(func() bool { return strings.Contains(t.text()[t.seen:], piece) })
		t.seen += strings.Index(t.text()[t.seen:], piece) + len(piece)
	}
	return t
}

// until waits for something that must happen before the program ends.
func (t *terminal) until(happened func() bool) {
	t.s.t.Helper()
	for over := false; !happened(); {
		if over {
			t.s.t.Fatalf("%q ended too soon, after\n%s\nwith\n%s", t.cmd.Args, t.text()[:t.seen], t.text()[t.seen:])
		}
		select {
		case <-t.ended:
			over = true
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// answer waits for a question's menu, and presses keys.
func (t *terminal) answer(question, keys string) *terminal {
	t.s.t.Helper()
	return t.expect(question, "ctrl-c to stop").press(keys)
}

func (t *terminal) press(keys string) *terminal {
	t.s.t.Helper()
	_, err := t.tty.WriteString(keys)
	must(t.s.t, err)
	return t
}

func (t *terminal) wantExit(exit int) outcome {
	t.s.t.Helper()
	<-t.ended
	return outcome{t: t.s.t, args: t.cmd.Args, stdout: t.text(), exit: t.cmd.ProcessState.ExitCode()}.wantExit(exit)
}
