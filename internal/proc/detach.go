package proc

import "os/exec"

// Detached is exec.Command for a program that is meant to outlive us.
func Detached(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.SysProcAttr = detached()
	return cmd
}
