// Package worktree is all that execution does to a git repository: one branch,
// and the work trees in which its commits are made. No hook of the repository
// runs, and each step can be taken again after a crash.
package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"ralplan/internal/git"
)

// Clone is the user's repository.
type Clone struct {
	Root string
	// Anonymous means that git has no identity for the user, so commits carry ralplan's.
	Anonymous bool

	gitDir, commonDir string
}

// Open returns the repository whose checkout is at root.
func Open(ctx context.Context, root string) (*Clone, error) {
	out, err := git.Run(ctx, root, "rev-parse", "--absolute-git-dir", "--git-common-dir")
	if err != nil {
		return nil, err
	}
	c := &Clone{Root: root}
	if c.gitDir, c.commonDir, _ = strings.Cut(out, "\n"); !filepath.IsAbs(c.commonDir) {
		c.commonDir = filepath.Join(root, c.commonDir)
	}
	for _, who := range []string{"GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"} {
		if _, err := git.Run(ctx, root, "var", who); err != nil {
			c.Anonymous = true
		}
	}
	return c, nil
}

// Head is the checkout's commit.
func (c *Clone) Head(ctx context.Context) (string, error) {
	return git.Run(ctx, c.Root, "rev-parse", "--verify", "HEAD")
}

// MergeBase is the last commit that two revisions share, or "" if git finds none.
func (c *Clone) MergeBase(ctx context.Context, a, b string) string {
	base, _ := git.Run(ctx, c.Root, "merge-base", a, b)
	return base
}

// Uncommitted lists the checkout's changed, staged and untracked files.
func (c *Clone) Uncommitted(ctx context.Context) (paths []string, err error) {
	out, err := git.Run(ctx, c.Root, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
	for _, entry := range git.Fields(out) {
		paths = append(paths, entry[len("XY "):])
	}
	return paths, err
}

// Changed lists the files that differ between two commits or trees.
func (c *Clone) Changed(ctx context.Context, from, to string) ([]string, error) {
	out, err := git.Run(ctx, c.Root, "diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to, "--")
	return git.Fields(out), err
}

// Patch is the difference in one file between two commits or trees.
func (c *Clone) Patch(ctx context.Context, from, to, path string) (string, error) {
	return git.Run(ctx, c.Root, "--literal-pathspecs", "diff-tree", "-r", "--patch", "--no-ext-diff", "--no-textconv", from, to, "--", path)
}

// Commit makes a commit that no branch holds yet.
func (c *Clone) Commit(ctx context.Context, parent, tree, message string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-p", parent, "-m", message, tree}
	if c.Anonymous {
		args = append([]string{"-c", "user.name=ralplan", "-c", "user.email=ralplan@localhost"}, args...)
	}
	return git.Run(ctx, c.Root, args...)
}

// Trailers maps each value of a trailer to its commit, for the commits after from up to to.
func (c *Clone) Trailers(ctx context.Context, key, from, to string) (map[string]string, error) {
	out, err := git.Run(ctx, c.Root, "log", "--ignore-missing", "-z", "--format=%H%n%B", "--grep="+key+": ", to, "^"+from, "--")
	commits := map[string]string{}
	for _, entry := range git.Fields(out) {
		commit, message, _ := strings.Cut(entry, "\n")
		// Any line counts, since a squash moves trailers into the middle of a message.
		for line := range strings.Lines(message) {
			if value, ok := strings.CutPrefix(strings.TrimSpace(line), key+": "); ok {
				commits[value] = commit
			}
		}
	}
	return commits, err
}

// Checkout is the user's own checkout as a Tree.
func (c *Clone) Checkout(base string) *Tree { return &Tree{Dir: c.Root, GitDir: c.gitDir, Base: base} }

// Add checks out a commit in a new folder of parent, whose name starts with name.
func (c *Clone) Add(ctx context.Context, parent, name, commit string) (*Tree, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	// Never the same path twice, so that nothing of a killed run can write into it.
	dir, err := os.MkdirTemp(parent, name+"-")
	if err != nil {
		return nil, err
	}
	t := &Tree{Dir: dir, GitDir: c.registration(dir), Base: commit}
	err = c.exclusively(func() error {
		_, err := change(ctx, c.Root, "worktree", "add", "--quiet", "--detach", "--no-checkout", dir, commit)
		return err
	})
	if err == nil {
		_, err = t.git(ctx, "reset", "--quiet", "--hard")
	}
	return t, err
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
	return filepath.Join(c.commonDir, "worktrees", filepath.Base(dir))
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

// change runs a git command that writes. It is never cancelled, which would leave its locks behind.
func change(ctx context.Context, dir string, args ...string) (string, error) {
	settings := []string{"-c", "submodule.recurse=false", "-c", "rerere.enabled=false", "-c", "checkout.workers=0"}
	return git.Run(context.WithoutCancel(ctx), dir, append(settings, args...)...)
}
