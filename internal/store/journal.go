package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"ralplan/internal/atomicfile"
)

// Journal is a run that this process alone may add to.
type Journal struct {
	*Run
	store Store
	file  *os.File
	lock  *flock.Flock
	torn  error // a failed write, after which nothing more may follow
}

// Create starts a run.
func (s Store) Create(ctx context.Context, start Start) (*Journal, error) {
	start.Format = format
	line, err := encode(Entry{At: time.Now(), Start: &start})
	if err != nil {
		return nil, err
	}
	id := strings.ToLower(rand.Text()[:8])
	if err := s.refuseForeignFolders(ctx); err != nil {
		return nil, err
	}
	if err := s.keepOutOfGit(); err != nil {
		return nil, err
	}
	if err := atomicfile.Write(s.runFile(id, journalSuffix), line); err != nil {
		return nil, s.writeError(err)
	}
	return s.Acquire(ctx, id)
}

// keepOutOfGit makes the folder of journals, which git then ignores.
func (s Store) keepOutOfGit() error {
	ignore := s.Path(journalFolder + "/.gitignore")
	if _, err := os.Lstat(ignore); err == nil {
		return nil
	}
	if err := atomicfile.Write(ignore, []byte("*\n")); err != nil {
		return s.writeError(err)
	}
	return nil
}

// Acquire opens a run for writing, or returns a BusyError.
func (s Store) Acquire(ctx context.Context, id string) (*Journal, error) {
	if _, err := s.Load(id); err != nil {
		return nil, err
	}
	if err := s.refuseForeignFolders(ctx); err != nil {
		return nil, err
	}
	lock, err := s.lock(ctx, id)
	if err != nil {
		return nil, err
	}
	run, length, err := s.load(id)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	path := s.runFile(id, journalSuffix)
	if info, err := os.Lstat(path); err == nil && info.Size() > length {
		if err := os.Truncate(path, length); err != nil {
			return nil, errors.Join(s.writeError(err), lock.Close())
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil, errors.Join(s.writeError(err), lock.Close())
	}
	return &Journal{Run: run, store: s, file: file, lock: lock}, nil
}

// Append applies an entry to the run and writes it down. A reply is on the disk
// before Append returns, since it was paid for.
func (j *Journal) Append(entry Entry) error {
	if j.torn != nil {
		return j.torn
	}
	entry.At = time.Now()
	line, err := encode(entry)
	if err != nil {
		return err
	}
	if err := j.apply(entry); err != nil {
		return err
	}
	_, err = j.file.Write(line)
	if err == nil && (entry.Event != nil || entry.Save != nil) {
		err = j.file.Sync()
	}
	if err != nil {
		j.torn = j.store.writeError(err)
	}
	return j.torn
}

// Close lets go of the run.
func (j *Journal) Close() error {
	err := errors.Join(j.file.Close(), j.lock.Close())
	if j.End != nil && j.torn == nil {
		_ = os.Remove(j.lock.Path())
		_ = os.Remove(j.store.runFile(j.ID, stopSuffix))
		_ = os.Remove(j.store.runFile(j.ID, draftSuffix))
	}
	return err
}

func encode(entry Entry) ([]byte, error) {
	line, err := json.Marshal(entry)
	return append(line, '\n'), err
}
