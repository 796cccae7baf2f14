package repo

import (
	"errors"
	"io"
	"path"
	"strings"
	"sync"
)

// firstRead holds most source files whole, and shows whether a longer one is binary.
const firstRead = 64 << 10

// buffers take memory only as far as they are filled.
var buffers = sync.Pool{New: func() any { return new([maxFileSize + 1]byte) }}

// diskReader keeps the way to the last file open, since files are read in order.
type diskReader struct {
	way    []step // from the root down
	buffer *[maxFileSize + 1]byte
}

type step struct {
	dir string // "" or ending in a slash
	openFolder
}

func newDiskReader(root string) (reader, error) {
	folder, err := openRootFolder(root)
	if err != nil {
		return nil, err
	}
	return &diskReader{[]step{{"", folder}}, buffers.Get().(*[maxFileSize + 1]byte)}, nil
}

func (r *diskReader) read(file entry) ([]byte, error) {
	dir, name := path.Split(file.path)
	folder, err := r.enter(dir)
	if err != nil {
		return nil, err
	}
	opened, err := folder.file(name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	size, err := io.ReadFull(opened, r.buffer[:firstRead])
	if err == nil && !isBinary(r.buffer[:size]) {
		if size, err = io.ReadFull(opened, r.buffer[firstRead:]); err == nil {
			return nil, errTooLarge
		}
		size += firstRead
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return r.buffer[:size], err
}

func (r *diskReader) enter(dir string) (openFolder, error) {
	for {
		here := r.way[len(r.way)-1]
		rest, isBelow := strings.CutPrefix(dir, here.dir)
		switch {
		case !isBelow:
			here.Close()
			r.way = r.way[:len(r.way)-1]
		case rest == "":
			return here.openFolder, nil
		default:
			name, _, _ := strings.Cut(rest, "/")
			next, err := here.folder(name)
			if err != nil {
				return next, err
			}
			r.way = append(r.way, step{here.dir + name + "/", next})
		}
	}
}

func (r *diskReader) close() {
	for _, step := range r.way {
		step.Close()
	}
	buffers.Put(r.buffer)
}
