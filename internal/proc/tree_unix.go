//go:build unix

package proc

import (
	"fmt"
	"slices"
	"syscall"
	"time"
)

// process is a row of the system's table.
type process struct{ pid, parent, group int }

// addProcess reads a row of the form "pid state parent group". The dead are left
// out: in a container, nobody may ever collect them.
func addProcess(table []process, row string) []process {
	var p process
	var state string
	if _, err := fmt.Sscan(row, &p.pid, &state, &p.parent, &p.group); err != nil || state[0] == 'Z' {
		return table
	}
	return append(table, p)
}

// endTree asks a tree to end, so that git drops its locks, and then insists.
// Agent clients give each shell a process group of its own, so one is not enough.
func endTree(root int, patience time.Duration) error {
	groups, table := []int{root}, processes()
	for queue := []int{root}; len(queue) > 0; queue = queue[1:] {
		for _, p := range table {
			if p.parent == queue[0] {
				queue, groups = append(queue, p.pid), append(groups, p.group)
			}
		}
	}
	slices.Sort(groups)
	groups = slices.Compact(groups)

	signal(groups, syscall.SIGTERM)
	inTree := func(p process) bool { return slices.Contains(groups, p.group) }
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if time.Sleep(10 * time.Millisecond); !slices.ContainsFunc(processes(), inTree) {
			break
		}
	}
	signal(groups, syscall.SIGKILL)
	return nil
}

func signal(groups []int, sig syscall.Signal) {
	for _, group := range groups {
		_ = syscall.Kill(-group, sig) // it may have ended by itself
	}
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
