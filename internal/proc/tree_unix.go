//go:build unix

package proc

import (
	"slices"
	"syscall"
	"time"
)

// endTree asks a tree to end, so that git drops its locks, and then insists.
// Agent clients give each shell a process group of its own, so one is not enough.
func endTree(root int) error {
	groups := []int{root}
	children := childrenByParent()
	for queue := []int{root}; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		if group, err := syscall.Getpgid(queue[0]); err == nil && !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	groups = signal(groups, syscall.SIGTERM)
	for deadline := time.Now().Add(grace); len(groups) > 0 && time.Now().Before(deadline); groups = signal(groups, 0) {
		time.Sleep(10 * time.Millisecond)
	}
	signal(groups, syscall.SIGKILL)
	return nil
}

// signal returns the groups that were still there to receive it.
func signal(groups []int, sig syscall.Signal) []int {
	return slices.DeleteFunc(groups, func(group int) bool { return syscall.Kill(-group, sig) != nil })
}
