//go:build unix

package web

import (
	"os/exec"
	"syscall"
)

// detach keeps the Ctrl-C that ends the server from closing the browser too.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
