// Package worktree is all that execution does to a git repository: one branch,
// and the work trees in which its commits are made. No hook of the repository
// runs, and each step can be taken again after a crash.
package worktree

import (
	"context"
	"path/filepath"
	"strings"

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
	return c.ask(ctx, "merge-base", a, b)
}

// Current is the branch that the checkout is on, or "".
func (c *Clone) Current(ctx context.Context) string { return c.ask(ctx, "branch", "--show-current") }

// ask is for a question to which failure is an answer, so Ctrl-C must not make it fail.
func (c *Clone) ask(ctx context.Context, args ...string) string {
	answer, _ := git.Run(context.WithoutCancel(ctx), c.Root, args...)
	return answer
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

// change runs a git command that writes. It is never cancelled, which would leave its locks behind.
func change(ctx context.Context, dir string, args ...string) (string, error) {
	return git.Run(context.WithoutCancel(ctx), dir, writing(args)...)
}

func writing(args []string) []string {
	return append([]string{"-c", "submodule.recurse=false", "-c", "rerere.enabled=false", "-c", "checkout.workers=0"}, args...)
}
