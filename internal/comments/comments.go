// Package comments keeps what a reader has written on a plan until a revision
// has dealt with it. Comments live in the user's state folder, where a cloned
// repository cannot plant one, and each has its own file, so that any number of
// pages can write at once.
package comments

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ralplan/internal/atomicfile"
	"ralplan/internal/statedir"
	"ralplan/internal/store"
)

// Comment is a remark on one part of a plan.
type Comment struct {
	// ID is chosen by the writer. Comments are in the order of their ids.
	ID string `json:"id"`
	// Section is a heading and Quote some text below it. Both are empty for the whole plan.
	Section string `json:"section"`
	Quote   string `json:"quote"`
	// Text is empty once the comment has been deleted.
	Text string `json:"text"`
	// Edit counts the changes to Text, so that a late save cannot undo a later one.
	Edit int64 `json:"edit"`
	// Run is the revision that is dealing with the comment.
	Run string `json:"run,omitempty"`
}

// Box holds the comments on one plan.
type Box struct {
	dir  string
	runs store.Store
}

// Open returns the box of the plan at path, in the checkout at root.
func Open(root, path string) (Box, error) {
	dir, err := statedir.For(root)
	return Box{filepath.Join(dir, "comments", statedir.Key(path)), store.Open(root)}, err
}

// Save writes a comment, unless a later edit of it is there already.
func (b Box) Save(c Comment) error {
	if earlier, err := read(b.file(c)); err == nil && earlier.Edit > c.Edit {
		return nil
	}
	data, err := json.Marshal(c)
	if err == nil {
		err = os.MkdirAll(b.dir, 0o700)
	}
	if err == nil {
		err = atomicfile.Write(b.file(c), data)
	}
	if err != nil {
		return fmt.Errorf("cannot keep the comment: %w", err)
	}
	return nil
}

// All returns the comments that still stand, deleted ones included. Those of a
// revision that has replaced the plan are gone, and those of one that was
// cancelled or came to nothing are pending again.
func (b Box) All() ([]Comment, error) {
	entries, err := os.ReadDir(b.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the comments: %w", err)
	}
	all, fates := []Comment{}, map[string]fate{"": returned}
	for _, entry := range entries {
		c, err := read(filepath.Join(b.dir, entry.Name()))
		if err != nil || filepath.Ext(entry.Name()) != ".json" {
			continue // a write that is under way
		}
		if _, known := fates[c.Run]; !known {
			fates[c.Run] = b.fateIn(c.Run)
		}
		switch fates[c.Run] {
		case dealtWith:
			_ = os.Remove(b.file(c))
			continue
		case returned:
			c.Run = ""
		case underWay:
		}
		all = append(all, c)
	}
	slices.SortFunc(all, func(x, y Comment) int { return cmp.Compare(x.ID, y.ID) })
	return all, nil
}

// Pending returns the comments that have not been sent.
func (b Box) Pending() ([]Comment, error) {
	all, err := b.All()
	return slices.DeleteFunc(all, func(c Comment) bool { return c.Run != "" || strings.TrimSpace(c.Text) == "" }), err
}

type fate int

const (
	underWay fate = iota
	dealtWith
	returned
)

func (b Box) fateIn(id string) fate {
	run, err := b.runs.Load(id)
	if err != nil {
		return returned
	}
	offer, _ := run.State.Best()
	switch {
	case run.End == nil:
		return underWay
	case run.End.Cancelled || run.State.Terms.From == nil || run.End.Plan != run.Start.Source.Path || offer.Body == run.State.Terms.From.Body:
		return returned
	}
	return dealtWith
}

// Feedback words comments as the request of a revision.
func Feedback(comments []Comment) string {
	var parts []string
	for _, c := range comments {
		place := "On the whole plan"
		if c.Section != "" {
			place = "On " + c.Section
		}
		if c.Quote != "" {
			place += ", at “" + c.Quote + "”"
		}
		parts = append(parts, place+":\n"+strings.TrimSpace(c.Text))
	}
	return strings.Join(parts, "\n\n")
}

func (b Box) file(c Comment) string { return filepath.Join(b.dir, fmt.Sprintf("%x.json", c.ID)) }

func read(path string) (c Comment, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	err = json.Unmarshal(data, &c)
	return c, err
}
