//go:build unix

package repo

import (
	"io"
	"io/fs"

	"golang.org/x/sys/unix"
)

// openFolder opens what one folder holds. It follows no link and waits for no
// pipe, though a name has become one since it was listed. It goes straight to the
// system, because os.File's bookkeeping costs more than reading a small file does.
type openFolder struct{ descriptor }

func openRootFolder(path string) (openFolder, error) {
	return openFolder{unix.AT_FDCWD}.folder(path)
}

func (f openFolder) folder(name string) (openFolder, error) {
	opened, err := f.open(name, unix.O_DIRECTORY)
	return openFolder{opened}, err
}

func (f openFolder) file(name string) (io.ReadCloser, error) { return f.open(name, 0) }

type descriptor int

func (d descriptor) open(name string, flags int) (descriptor, error) {
	for {
		fd, err := unix.Openat(int(d), name, flags|unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
		if err == nil {
			return descriptor(fd), nil
		}
		if err != unix.EINTR {
			return -1, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
}

func (d descriptor) Read(buffer []byte) (int, error) {
	switch n, err := unix.Read(int(d), buffer); {
	case err == unix.EINTR:
		return 0, nil
	case err != nil:
		return 0, err
	case n == 0:
		return 0, io.EOF
	default:
		return n, nil
	}
}

func (d descriptor) Close() error { return unix.Close(int(d)) }
