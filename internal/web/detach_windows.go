package web

import (
	"os/exec"
	"syscall"
)

// detach keeps the Ctrl-C that ends the server from closing the browser too.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
