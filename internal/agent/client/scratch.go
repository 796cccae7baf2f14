package client

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// Scratch is a private folder for the files of one call. The first error is
// kept in Err, so that a call's arguments can be written as one list.
type Scratch struct {
	Dir string
	Err error
}

// NewScratch makes the folder, which the caller removes.
func NewScratch() *Scratch {
	dir, err := os.MkdirTemp("", "ralplan-")
	return &Scratch{Dir: dir, Err: err}
}

// Text writes a file and returns its path.
func (s *Scratch) Text(name, content string) string {
	path := filepath.Join(s.Dir, name)
	if s.Err == nil {
		s.Err = os.WriteFile(path, []byte(content), 0o600)
	}
	return path
}

// JSON writes value to a file and returns its path.
func (s *Scratch) JSON(name string, value any) string {
	data, err := json.Marshal(value)
	s.Err = errors.Join(s.Err, err)
	return s.Text(name, string(data))
}

// Remove deletes the folder.
func (s *Scratch) Remove() { _ = os.RemoveAll(s.Dir) }
