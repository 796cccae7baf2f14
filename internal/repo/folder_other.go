//go:build !unix

package repo

import (
	"io"
	"os"
)

// openFolder opens the files of one folder.
type openFolder struct{ *os.Root }

func newOpenFolder(root *os.Root, dir string) (openFolder, error) {
	folder, err := root.OpenRoot(dir)
	return openFolder{folder}, err
}

// open follows no link, though a file has become one since it was listed.
func (f openFolder) open(name string) (io.ReadCloser, error) {
	info, err := f.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, ErrNotText
	}
	return f.Open(name)
}
