//go:build unix && !linux

package proc

import (
	"os/exec"
	"strings"
	"syscall"
)

func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func processes() []process {
	var table []process
	rows, _ := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "state=", "-o", "ppid=", "-o", "pgid=").Output()
	for row := range strings.Lines(string(rows)) {
		table = addProcess(table, row)
	}
	return table
}
