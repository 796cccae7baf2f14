package proc

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// The death signal is one that can be caught, because npm's launchers pass those
// on to the real program.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
}

func processes() []process {
	var table []process
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if _, err := strconv.Atoi(entry.Name()); err != nil {
			continue
		}
		// The line reads "pid (name) state parent group", and the name may hold anything.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		table = addProcess(table, entry.Name()+string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	}
	return table
}
