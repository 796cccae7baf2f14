//go:build unix

package repo

import (
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// openFolder opens the files of one folder. It goes straight to the system,
// because os.File's bookkeeping costs more than reading a small file does.
type openFolder struct{ *os.File }

func newOpenFolder(root *os.Root, dir string) (openFolder, error) {
	file, err := root.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NONBLOCK, 0)
	return openFolder{file}, err
}

// open follows no link and waits for no pipe, though a file has become one since it was listed.
func (f openFolder) open(name string) (io.ReadCloser, error) {
	for {
		fd, err := unix.Openat(int(f.Fd()), name, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
		if err == nil {
			return descriptor(fd), nil
		}
		if err != unix.EINTR {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
}

type descriptor int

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
