// Package store keeps what ralplan writes under .omc: one append-only journal
// a run, the plan files, and a view of the latest run for other tools.
package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ralplan/internal/atomicfile"
	"ralplan/internal/consensus"
)

const (
	journalFolder = ".omc/ralplan"
	journalSuffix = ".jsonl"
	draftSuffix   = ".draft.md"
)

// Store is the .omc folder of one repository.
type Store struct{ root string }

// Open returns the store of the repository at root. It creates nothing.
func Open(root string) Store { return Store{root} }

// Path turns a path with slashes, relative to the repository, into an absolute one.
func (s Store) Path(name string) string { return filepath.Join(s.root, filepath.FromSlash(name)) }

func (s Store) runFile(id, suffix string) string { return s.Path(journalFolder + "/" + id + suffix) }

// Has reports whether there is a run of that id.
func (s Store) Has(id string) bool {
	_, err := os.Lstat(s.runFile(id, journalSuffix))
	return err == nil && !strings.ContainsAny(id, `/\`)
}

// SaveDraft puts a run's draft where the user can read it until the run ends, and returns that path.
func (s Store) SaveDraft(id, body string) (string, error) {
	unlink(s.runFile(id, draftSuffix))
	return journalFolder + "/" + id + draftSuffix, atomicfile.Write(s.runFile(id, draftSuffix), []byte(body))
}

// Runs returns the ids of all runs, the most recently active first.
func (s Store) Runs() ([]string, error) { return s.list(journalFolder, journalSuffix) }

// Unfinished returns the ids of the runs that can be resumed or cancelled.
func (s Store) Unfinished() ([]string, error) {
	ids, err := s.Runs()
	return slices.DeleteFunc(ids, func(id string) bool { return s.ending(id) != nil }), err
}

// RunsOf returns the runs that wrote or are revising the plan at name, the latest first.
func (s Store) RunsOf(name string) ([]*Run, error) {
	var runs []*Run
	ids, err := s.Runs()
	for _, id := range ids {
		if end := s.ending(id); end != nil && end.Plan != name {
			continue
		}
		// A damaged journal of another run must not hide this one.
		if run, err := s.Load(id); err == nil && run.State.Terms.Job == consensus.Planning && (run.Plan == name || run.Start.Source.Path == name) {
			runs = append(runs, run)
		}
	}
	return runs, err
}

// list returns the names of a folder's files less their suffix, the newest first.
func (s Store) list(folder, suffix string) ([]string, error) {
	entries, err := os.ReadDir(s.Path(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot list %s: %w", folder, err)
	}
	var names []string
	changed := map[string]time.Time{}
	for _, entry := range entries {
		name, matches := strings.CutSuffix(entry.Name(), suffix)
		if !matches {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			names, changed[name] = append(names, name), info.ModTime()
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(changed[b].Compare(changed[a]), cmp.Compare(a, b)) })
	return names, nil
}

// writeError explains a failure to write under .omc.
func (s Store) writeError(err error) error {
	return fmt.Errorf("cannot write to %s: %w; make sure that it is a writable folder on a disk with room", s.Path(".omc"), err)
}
