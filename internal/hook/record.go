package hook

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"ralplan/internal/atomicfile"
	"ralplan/internal/statedir"
	"ralplan/internal/store"
)

// keptFor is how long the record of an idle conversation is kept. Hosts forget one sooner.
const keptFor = 180 * 24 * time.Hour

// record is what is kept of a conversation, in the user's state folder, where
// no repository can bring it and a frozen agent cannot write.
type record struct {
	Root string `json:"root"`
	// Since is when the freeze began, and zero if there is none.
	Since time.Time `json:"since,omitzero"`
	// Gated marks a freeze that the gate began, and that force: therefore ends.
	Gated bool `json:"gated,omitempty"`
	// Typed is the last request that the person typed.
	Typed string `json:"typed,omitempty"`
	// Awaited is a request whose run is not known yet, and Asked is when it was made.
	Awaited string    `json:"awaited,omitempty"`
	Asked   time.Time `json:"asked,omitzero"`
	Run     string    `json:"run,omitempty"`
	Shown   showing   `json:"shown,omitzero"`
	Playing playing   `json:"playing,omitzero"`
	// Heard identifies the last prompt that changed the record.
	Heard string `json:"heard,omitempty"`
	// Approved is the plan that ended the freeze, until work starts. A command to a mode is about it.
	Approved string `json:"approved,omitempty"`
}

// showing is a text of a plan that was put before the person.
type showing struct {
	Path   string `json:"path"`
	Digest string `json:"digest"`
}

// playing is the sub-agent that last sent a reply, and its turn.
type playing struct {
	Agent string `json:"agent"`
	Turn  string `json:"turn"`
}

// conversation is a record, during one event.
type conversation struct {
	event
	record
	saved record
	file  string
}

func recordFolder() (string, error) {
	home, err := statedir.Home()
	return filepath.Join(home, "conversations"), err
}

func open(e event) *conversation {
	c := &conversation{event: e}
	folder, err := recordFolder()
	if err != nil {
		return c
	}
	c.file = filepath.Join(folder, fmt.Sprintf("%s-%.12x.json", e.host, sha256.Sum256([]byte(e.conversation))))
	c.record = readRecord(c.file)
	c.saved = c.record
	return c
}

// readRecord takes a damaged record for a freeze, which the person can still cancel.
func readRecord(file string) (r record) {
	info, err := os.Stat(file)
	if err != nil {
		return record{}
	}
	if data, err := os.ReadFile(file); err != nil || json.Unmarshal(data, &r) != nil {
		return record{Since: info.ModTime()}
	}
	return r
}

func (c *conversation) save() error {
	switch {
	case c.record == c.saved:
		return nil
	case c.file == "":
		_, err := recordFolder()
		return err
	case c.record == record{}:
		return forget(c.file)
	case c.saved == record{}:
		forgetIdle()
	}
	data, err := json.Marshal(c.record)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(c.file), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(c.file, data)
}

func forget(file string) error {
	if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func recordFiles() []string {
	folder, err := recordFolder()
	if err != nil {
		return nil
	}
	files, _ := fs.Glob(os.DirFS(folder), "*.json")
	for i, name := range files {
		files[i] = filepath.Join(folder, name)
	}
	return files
}

func forgetIdle() {
	for _, file := range recordFiles() {
		if info, err := os.Stat(file); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = forget(file)
		}
	}
}

// Thaw ends the freeze of each conversation in the repository at root that
// follows the run, and returns how many there were. An empty run stands for
// those that have none, or have lost theirs.
func Thaw(root, run string) (count int, err error) {
	for _, file := range recordFiles() {
		if r := readRecord(file); r.Root == root && !r.Since.IsZero() && (r.Run == run || run == "" && !store.Open(root).Has(r.Run)) {
			count, err = count+1, errors.Join(err, forget(file))
		}
	}
	return count, err
}
