package repo

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ralplan/internal/git"
)

// disk is the files as they are now.
type disk struct {
	root  string
	isGit bool
}

func (d disk) list(ctx context.Context) ([]entry, error) {
	names, err := d.names(ctx)
	if err != nil {
		return nil, err
	}
	if len(names) > maxFiles {
		return nil, errTooMany
	}
	entries := make([]entry, 0, len(names))
	folders := map[string]bool{".": true}
	for _, name := range names {
		name = strings.TrimSuffix(name, "/")
		info, err := os.Lstat(d.absolute(name))
		switch {
		case err != nil || !d.isRealFolder(path.Dir(name), folders):
		case info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0:
			entries = append(entries, entry{path: name, link: !info.Mode().IsRegular()})
		case info.IsDir() && isWorkTree(d.absolute(name)):
			// A submodule that git cannot read is left out, like one that is not checked out.
			inner, _ := disk{d.absolute(name), true}.list(ctx)
			for _, file := range inner {
				file.path = name + "/" + file.path
				entries = append(entries, file)
			}
		}
	}
	return entries, nil
}

func (d disk) names(ctx context.Context) ([]string, error) {
	if !d.isGit {
		return walk(d.root)
	}
	args := []string{"--work-tree=.", "ls-files", "-z", "--cached", "--others", "--exclude-standard"}
	for _, name := range toolFolders {
		args = append(args, "--exclude="+name+"/")
	}
	output, err := git.Run(ctx, d.root, args...)
	return git.Fields(output), err
}

// isRealFolder rules out a tracked folder that has become a link to another.
func (d disk) isRealFolder(dir string, known map[string]bool) bool {
	isReal, ok := known[dir]
	if !ok {
		info, err := os.Lstat(d.absolute(dir))
		isReal = err == nil && info.IsDir() && filepath.IsLocal(dir) && d.isRealFolder(path.Dir(dir), known)
		known[dir] = isReal
	}
	return isReal
}

func (d disk) absolute(name string) string {
	return filepath.Join(d.root, filepath.FromSlash(name))
}

func (d disk) resolve(name string) (string, error) {
	target, err := filepath.EvalSymlinks(d.absolute(name))
	if err != nil {
		return "", fs.ErrNotExist
	}
	inside, err := filepath.Rel(d.root, target)
	if err != nil || !filepath.IsLocal(inside) {
		return "", ErrOutside
	}
	return filepath.ToSlash(inside), nil
}

func (d disk) has(name string) bool {
	root, err := os.OpenRoot(d.root)
	if err != nil {
		return false
	}
	defer root.Close()
	_, err = root.Lstat(name)
	return err == nil
}

func (d disk) open(context.Context) (reader, error) {
	root, err := os.OpenRoot(d.root)
	if err != nil {
		return nil, err
	}
	return &diskReader{root: root}, nil
}

// diskReader keeps the last folder open, since files are read in order.
type diskReader struct {
	root, folder *os.Root
	folderName   string
	buffer       []byte
}

func (r *diskReader) read(file entry) ([]byte, error) {
	dir, base := path.Split(file.path)
	if r.folder == nil || dir != r.folderName {
		folder, err := r.root.OpenRoot(path.Clean(dir))
		if err != nil {
			return nil, err
		}
		r.closeFolder()
		r.folder, r.folderName = folder, dir
	}
	// The list may be old: what has since become a link or a pipe is not opened.
	info, err := r.folder.Lstat(base)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, ErrNotText
	case info.Size() > maxFileSize:
		return nil, errTooLarge
	}
	opened, err := r.folder.Open(base)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	r.buffer = slices.Grow(r.buffer[:0], int(info.Size()))[:info.Size()]
	n, err := io.ReadFull(opened, r.buffer)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return r.buffer[:n], err
}

func (r *diskReader) closeFolder() {
	if r.folder != nil {
		r.folder.Close()
	}
}

func (r *diskReader) close() {
	r.closeFolder()
	r.root.Close()
}
