package shell

import (
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// tether is a job object, whose processes end when its handle closes. The
// system closes the handle however we die.
type tether struct{ job windows.Handle }

func startTethered(cmd *exec.Cmd) (*tether, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	t := &tether{job}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.cut()
		return nil, err
	}
	// This fails only for a process that has already ended.
	_ = cmd.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return t, nil
}

// release keeps hold until the line ends: a job's handle is never given to a stranger.
func (t *tether) release() bool { return false }

func (t *tether) cut() { _ = windows.CloseHandle(t.job) }
