package store

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"ralplan/internal/atomicfile"
)

const (
	lockSuffix = ".lock"
	stopSuffix = ".stop"
	// lockPatience outlasts a look at the lock or a host's short command.
	lockPatience = 2 * time.Second
	lockRetry    = 10 * time.Millisecond
)

// BusyError means that another process holds the run.
type BusyError struct{ Run string }

func (e BusyError) Error() string {
	return fmt.Sprintf("another process is working on run %[1]s; watch it with `ralplan status %[1]s`, or end it with `ralplan cancel %[1]s`", e.Run)
}

// lock takes a lock that the system drops when the process dies, so none is ever stale.
func (s Store) lock(ctx context.Context, name string) (*flock.Flock, error) {
	patience, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	unlink(s.runFile(name, lockSuffix))
	lock := flock.New(s.runFile(name, lockSuffix))
	switch locked, err := lock.TryLockContext(patience, lockRetry); {
	case locked:
		return lock, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case patience.Err() != nil:
		return nil, BusyError{name}
	default:
		return nil, s.writeError(err)
	}
}

// Busy reports whether a live process holds the run.
func (s Store) Busy(id string) bool {
	lock := flock.New(s.runFile(id, lockSuffix), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// RequestStop asks the process that holds a run to cancel it.
func (s Store) RequestStop(id string) error {
	unlink(s.runFile(id, stopSuffix))
	if err := atomicfile.Write(s.runFile(id, stopSuffix), nil); err != nil {
		return s.writeError(err)
	}
	return nil
}

// StopRequested reports whether RequestStop was called for the run.
func (s Store) StopRequested(id string) bool {
	_, err := os.Lstat(s.runFile(id, stopSuffix))
	return err == nil
}
