package repo

import (
	"bytes"
	"io"
	"os"
	"path"
)

// firstRead holds most source files whole, and shows whether a longer one is binary.
const firstRead = 64 << 10

// diskReader keeps the last folder open, since files are read in order.
type diskReader struct {
	root   *os.Root
	dir    string // "" while no folder is open
	folder openFolder
	buffer bytes.Buffer
}

func (r *diskReader) read(file entry) ([]byte, error) {
	if dir := path.Dir(file.path); dir != r.dir {
		folder, err := newOpenFolder(r.root, dir)
		if err != nil {
			return nil, err
		}
		r.closeFolder()
		r.dir, r.folder = dir, folder
	}
	opened, err := r.folder.open(path.Base(file.path))
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	r.buffer.Reset()
	_, err = r.buffer.ReadFrom(io.LimitReader(opened, firstRead))
	if err == nil && r.buffer.Len() == firstRead && !isBinary(r.buffer.Bytes()) {
		_, err = r.buffer.ReadFrom(io.LimitReader(opened, maxFileSize+1-firstRead))
	}
	if r.buffer.Len() > maxFileSize {
		return nil, errTooLarge
	}
	return r.buffer.Bytes(), err
}

func (r *diskReader) closeFolder() {
	if r.dir != "" {
		r.folder.Close()
	}
}

func (r *diskReader) close() {
	r.closeFolder()
	r.root.Close()
}
