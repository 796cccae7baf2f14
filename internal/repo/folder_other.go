//go:build !unix

package repo

import (
	"io"
	"io/fs"
	"os"
)

// openFolder opens what one folder holds. It follows no link, though a name has
// become one since it was listed.
type openFolder struct{ *os.Root }

func openRootFolder(path string) (openFolder, error) {
	root, err := os.OpenRoot(path)
	return openFolder{root}, err
}

func (f openFolder) folder(name string) (openFolder, error) {
	if err := f.expect(name, fs.ModeDir); err != nil {
		return openFolder{}, err
	}
	root, err := f.OpenRoot(name)
	return openFolder{root}, err
}

func (f openFolder) file(name string) (io.ReadCloser, error) {
	if err := f.expect(name, 0); err != nil {
		return nil, err
	}
	return f.Open(name)
}

func (f openFolder) expect(name string, kind fs.FileMode) error {
	info, err := f.Lstat(name)
	if err == nil && info.Mode().Type() != kind {
		return ErrNotText
	}
	return err
}
