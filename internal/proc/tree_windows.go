package proc

import (
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func endTree(root int, _ time.Duration) error {
	return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(root)).Run()
}

func detached() *syscall.SysProcAttr { return attributes() }
