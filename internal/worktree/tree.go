package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ralplan/internal/git"
)

// Tree is a folder in which work is done. It is saved as JSON between runs.
type Tree struct {
	Dir string `json:"dir"`
	// GitDir is remembered, since a worker can remove or rewrite the tree's .git.
	GitDir string `json:"git_dir"`
	// Base is the commit on which the work builds, wherever HEAD has been taken.
	Base string `json:"base"`
	// Sealed is the work as it stood when a plan's commands began to run. Until
	// Unseal, whatever changes is their doing and no part of the work.
	Sealed string `json:"sealed,omitempty"`
	// Leftovers are the files and folders that those commands left, each with its stamp.
	Leftovers map[string]string `json:"leftovers,omitempty"`
	// Ignored are the files and folders that git ignored when the work began.
	Ignored map[string]bool `json:"ignored,omitempty"`
}

// Exists reports whether nobody has removed the tree.
func (t *Tree) Exists() bool {
	_, dirErr := os.Stat(t.Dir)
	_, gitErr := os.Stat(filepath.Join(t.GitDir, "HEAD"))
	return dirErr == nil && gitErr == nil
}

// Replay sets a tree that Add made to the commit onto, and applies the change
// of another commit to its files. Those in conflict are left with markers.
func (t *Tree) Replay(ctx context.Context, commit, onto string) (conflicts []string, err error) {
	for _, lock := range []string{"index.lock", "HEAD.lock"} { // of a worker that was stopped
		_ = os.Remove(filepath.Join(t.GitDir, lock))
	}
	for _, step := range [][]string{
		{"update-ref", "--no-deref", "HEAD", onto}, // a worker may have checked out a branch
		{"read-tree", "--reset", commit},           // so that the reset removes the new files too
		{"reset", "--quiet", "--hard"},
	} {
		if _, err := t.git(ctx, step...); err != nil {
			return nil, err
		}
	}
	t.Base = onto
	if _, pickErr := t.git(ctx, "cherry-pick", "--no-commit", commit); pickErr != nil {
		out, _ := t.git(ctx, "diff-files", "-z", "--name-only", "--diff-filter=U")
		if conflicts = slices.Compact(git.Fields(out)); len(conflicts) == 0 {
			return nil, pickErr
		}
	}
	if err := t.writeSparse(ctx); err != nil {
		return nil, err
	}
	_, err = t.git(ctx, "reset", "--quiet")
	return conflicts, err
}

// writeSparse writes the staged files that a sparse checkout leaves out, since only files count as work.
func (t *Tree) writeSparse(ctx context.Context) error {
	out, err := t.git(ctx, "diff-index", "--cached", "-z", "--name-only", "--diff-filter=AMT", "HEAD", "--")
	absent := slices.DeleteFunc(git.Fields(out), func(path string) bool { return t.stamp(path) != absentStamp })
	if err == nil && len(absent) > 0 {
		_, err = t.git(ctx, append([]string{"--literal-pathspecs", "checkout", "--quiet", "--ignore-skip-worktree-bits", "--"}, absent...)...)
	}
	return err
}

// Marked returns those of the files that still hold a conflict marker.
func (t *Tree) Marked(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		content, _ := os.ReadFile(filepath.Join(t.Dir, path))
		lines := "\n" + string(content)
		return !strings.Contains(lines, "\n<<<<<<< ") && !strings.Contains(lines, "\n>>>>>>> ")
	})
}

// SyncIndex makes the checkout's own index agree with HEAD, but for the spared paths.
func (t *Tree) SyncIndex(ctx context.Context, spared ...string) error {
	args := []string{"reset", "--quiet", "HEAD", "--", "."}
	for _, path := range spared {
		args = append(args, ":(exclude,literal)"+path)
	}
	_, err := change(ctx, t.Dir, args...)
	return err
}

func (t *Tree) git(ctx context.Context, args ...string) (string, error) {
	return change(ctx, t.Dir, t.pinned(args)...)
}

// pinned points git at the tree, with an index that is one file, lists every path and overlooks no change.
func (t *Tree) pinned(args []string) []string {
	return append([]string{"--git-dir=" + t.GitDir, "--work-tree=" + t.Dir,
		"-c", "core.splitIndex=false", "-c", "index.sparse=false", "-c", "core.ignoreStat=false"}, args...)
}

const absentStamp = "absent"

// stamp changes whenever the file is written.
func (t *Tree) stamp(path string) string {
	info, err := os.Lstat(filepath.Join(t.Dir, path))
	if err != nil {
		return absentStamp
	}
	return fmt.Sprint(info.Size(), info.Mode(), info.ModTime().UnixNano())
}
