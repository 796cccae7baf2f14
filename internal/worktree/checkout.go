package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"ralplan/internal/git"
)

// pristineIndex is a tree's index as it was checked out, before anyone could flag a file in it.
const pristineIndex = "ralplan-index"

// asideSuffix names a tree's folder in mid-Recycle, where a killed run may leave it.
const asideSuffix = "-aside"

// Add checks out a commit in a new folder of parent.
func (c *Clone) Add(ctx context.Context, parent, commit string) (*Tree, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	// A new path, so that nothing of a killed run can write into it.
	dir, err := os.MkdirTemp(parent, "tree-")
	if err != nil {
		return nil, err
	}
	t := &Tree{Dir: dir, GitDir: c.registration(dir), Base: commit}
	if err := c.register(ctx, t); err != nil {
		return nil, err
	}
	return t, t.fill(ctx)
}

// Recycle turns a tree that Add made into what Add would make of the commit. It
// writes only the files that differ, and keeps the path, by which build caches go.
func (c *Clone) Recycle(ctx context.Context, used *Tree, commit string) (*Tree, error) {
	index, err := used.copyIndex(ctx, pristineIndex)
	if err != nil {
		return nil, err
	}
	defer index.remove()
	tracked, err := index.git("", "ls-files", "-z")
	if err != nil {
		return nil, err
	}
	if err := keepOnly(used.Dir, git.Fields(tracked)); err != nil {
		return nil, err
	}
	// The git folder is made anew, and git makes one only for an empty folder.
	t, aside := &Tree{Dir: used.Dir, GitDir: used.GitDir, Base: commit}, used.Dir+asideSuffix
	for _, step := range []func() error{
		func() error { return os.Rename(t.Dir, aside) },
		func() error { return c.Remove(t.Dir) },
		func() error { return c.register(ctx, t) },
		func() error { return os.Rename(filepath.Join(t.Dir, ".git"), filepath.Join(aside, ".git")) },
		func() error { return os.Remove(t.Dir) },
		func() error { return os.Rename(aside, t.Dir) },
		func() error { return copyKeepingTime(index.file(), filepath.Join(t.GitDir, "index")) },
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return t, t.fill(ctx)
}

func (c *Clone) register(ctx context.Context, t *Tree) error {
	return c.exclusively(func() error {
		_, err := change(ctx, c.Root, "worktree", "add", "--quiet", "--detach", "--no-checkout", t.Dir, t.Base)
		return err
	})
}

// fill writes the files. It can take long, and may be cancelled, since the tree holds no work yet.
func (t *Tree) fill(ctx context.Context) error {
	if _, err := git.Run(ctx, t.Dir, writing(t.pinned([]string{"reset", "--quiet", "--hard"}))...); err != nil {
		return err
	}
	return copyKeepingTime(filepath.Join(t.GitDir, "index"), filepath.Join(t.GitDir, pristineIndex))
}

// keepOnly removes all else from dir. `git clean` would spare what is in a
// submodule, and a .git in a tracked folder.
func keepOnly(dir string, files []string) error {
	isFolder := map[string]bool{".": true}
	for _, file := range files {
		isFolder[file] = false
		for folder := path.Dir(file); !isFolder[folder]; folder = path.Dir(folder) {
			isFolder[folder] = true
		}
	}
	return filepath.WalkDir(dir, func(found string, entry fs.DirEntry, err error) error {
		name, relErr := filepath.Rel(dir, found)
		if err := cmp.Or(err, relErr); err != nil {
			return err
		}
		if folder, tracked := isFolder[filepath.ToSlash(name)]; tracked && folder == entry.IsDir() && (!folder || writable(entry)) {
			return nil
		}
		if err := RemoveAll(found); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
}

func writable(folder fs.DirEntry) bool {
	info, err := folder.Info()
	return err == nil && info.Mode()&0o700 == 0o700
}

// Remove deletes a work tree that Add made, however little of it there is.
// `git worktree prune` would also forget the user's own absent work trees.
func (c *Clone) Remove(dir string) error {
	return errors.Join(c.exclusively(func() error { return os.RemoveAll(c.registration(dir)) }), RemoveAll(dir))
}

// RemoveAll is os.RemoveAll that also removes read-only folders, which package managers leave.
func RemoveAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}

func (c *Clone) registration(dir string) string {
	return filepath.Join(c.commonDir, "worktrees", strings.TrimSuffix(filepath.Base(dir), asideSuffix))
}

// exclusively guards the list of work trees: git fails on one that is half made.
func (c *Clone) exclusively(do func() error) error {
	lock := flock.New(filepath.Join(c.commonDir, "ralplan-worktrees"))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot write to the repository: %w", err)
	}
	defer lock.Close()
	return do()
}
