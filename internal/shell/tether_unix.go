//go:build unix

package shell

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// tether kills a process group when its pipe closes. The system closes the pipe
// however we die, so the group does not outlive even a kill -9.
type tether struct {
	watcher *exec.Cmd
	pipe    io.WriteCloser
	group   int
}

const watch = `read group && ! read released && kill -s KILL -- "-$group"`

// startTethered starts cmd, which must lead a process group of its own.
func startTethered(cmd *exec.Cmd) (t *tether, err error) {
	t = &tether{watcher: exec.Command("/bin/sh", "-c", watch)}
	t.watcher.Env, t.watcher.SysProcAttr = []string{}, &syscall.SysProcAttr{Setsid: true}
	if t.pipe, err = t.watcher.StdinPipe(); err != nil {
		return nil, err
	}
	if err := t.watcher.Start(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		t.cut()
		return nil, err
	}
	t.group = cmd.Process.Pid
	fmt.Fprintln(t.pipe, t.group)
	return t, nil
}

// release lets go if the group is empty, since its number may then be given to a stranger.
func (t *tether) release() bool {
	if syscall.Kill(-t.group, 0) == nil {
		return false
	}
	fmt.Fprintln(t.pipe)
	t.cut()
	return true
}

func (t *tether) cut() {
	t.pipe.Close()
	_ = t.watcher.Wait() // its status only says whether it had anything to kill
}
