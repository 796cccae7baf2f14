package execute

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"ralplan/internal/atomicfile"
	"ralplan/internal/consensus"
	"ralplan/internal/statedir"
	"ralplan/internal/worktree"
)

// folder holds one plan's progress and work trees. It is outside the checkout,
// where a test runner would find the trees, and a tree would find the
// checkout's node_modules and go.work.
type folder string

func (f folder) progress() string         { return filepath.Join(string(f), "run.json") }
func (f folder) records() string          { return filepath.Join(string(f), "tasks") }
func (f folder) record(key string) string { return filepath.Join(f.records(), key+".json") }
func (f folder) trees() string            { return filepath.Join(string(f), "trees") }
func (f folder) cache() string            { return filepath.Join(string(f), "cache") }

// progress is what outlasts a process, beside the tasks' records. Which tasks
// are finished is not in it: the branch's commits say that.
type progress struct {
	Branch string `json:"branch"`
	// Start is where the branch began, and Origin where the plan's first branch did.
	Start  string `json:"start"`
	Origin string `json:"origin"`
	// From is the user's branch at the start, if they were on one.
	From string `json:"from,omitempty"`
	// Checkout is the tree of a run with --here.
	Checkout *worktree.Tree `json:"checkout,omitempty"`
	Ending   ending         `json:"ending"`
}

// ending is the verification and the review of one commit against one text of the plan.
type ending struct {
	Commit string            `json:"commit,omitempty"`
	Digest string            `json:"digest,omitempty"`
	Checks []Check           `json:"checks,omitempty"`
	Review *consensus.Advice `json:"review,omitempty"`
}

// record is what outlasts a process of one task. It follows the task through
// edits of the plan, so it does not go by the task's number.
type record struct {
	Key      string   `json:"key"`
	ID       int      `json:"id"`
	Title    string   `json:"title"`
	Files    []string `json:"files"`
	Spec     spec     `json:"spec"`
	Landings []landed `json:"landings,omitempty"`

	// Tree holds unfinished work. While that is being moved, the commit Carried holds it.
	Tree    *worktree.Tree `json:"tree,omitempty"`
	Carried string         `json:"carried,omitempty"`
	// InCheckout means that the user's checkout holds unfinished work.
	InCheckout bool     `json:"in_checkout,omitempty"`
	Conflicts  []string `json:"conflicts,omitempty"`
	// PassedBefore are the checks that passed with none of the work done.
	PassedBefore []string `json:"passed_before,omitempty"`

	effort
}

// effort is one go at a task, of three failures at most.
type effort struct {
	Attempts int `json:"attempts"`
	// Worked means that a worker has returned, and its work is yet to be judged.
	Worked    bool              `json:"worked,omitempty"`
	Parting   parting           `json:"parting"`
	Failures  []Failure         `json:"failures,omitempty"`
	Diagnosis *consensus.Advice `json:"diagnosis,omitempty"`
	GaveUp    bool              `json:"gave_up,omitempty"`
}

// landed is saved before its commit goes on the branch, and counts only once
// the branch holds a commit with its mark.
type landed struct {
	Mark    string   `json:"mark"`
	Spec    spec     `json:"spec"`
	Changed []string `json:"changed"`
	commit  string
}

// lock takes the plan's lock and, with --here, the checkout's. The system drops
// them however the process ends.
func (e *Execution) lock() (unlock func(), err error) {
	state, err := statedir.For(e.repo.Root())
	if err != nil {
		return nil, err
	}
	e.folder = folder(filepath.Join(state, statedir.Key(e.path)))
	if err := os.MkdirAll(string(e.folder), 0o700); err != nil {
		return nil, err
	}
	unlockPlan, err := tryLock(filepath.Join(string(e.folder), "lock"), "another ralplan is already running "+e.name())
	if err != nil || !e.Here {
		return unlockPlan, err
	}
	unlockCheckout, err := tryLock(filepath.Join(state, "checkout.lock"), "another ralplan is already running a plan in this checkout")
	if err != nil {
		unlockPlan()
		return nil, err
	}
	return func() { unlockCheckout(); unlockPlan() }, nil
}

func tryLock(path, busy string) (unlock func(), err error) {
	lock := flock.New(path)
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, errors.New(busy + "; wait for it, or stop it with Ctrl-C")
	}
	return func() { _ = lock.Close() }, nil
}

func (e *Execution) save() error { return saveJSON(e.folder.progress(), e.progress) }

func (f folder) load() (p progress, records []record, err error) {
	if p, err = loadJSON[progress](f.progress()); errors.Is(err, fs.ErrNotExist) {
		return p, nil, nil
	}
	entries, _ := os.ReadDir(f.records())
	for _, entry := range entries {
		if err == nil && filepath.Ext(entry.Name()) == ".json" {
			var r record
			r, err = loadJSON[record](filepath.Join(f.records(), entry.Name()))
			records = append(records, r)
		}
	}
	if err != nil {
		return p, nil, fmt.Errorf("cannot read the earlier run: %w; remove %s to start afresh on a new branch", err, f)
	}
	return p, records, nil
}

func saveJSON[T progress | record](path string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

func loadJSON[T progress | record](path string) (value T, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}
