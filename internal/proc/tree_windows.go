package proc

import (
	"os/exec"
	"strconv"
	"syscall"
)

func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func endTree(root int) error {
	return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(root)).Run()
}
