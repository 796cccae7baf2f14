package worktree

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ralplan/internal/git"
)

// scratchIndex is an index of our own, so that nothing that a worker or the
// user has staged or locked comes into it.
type scratchIndex struct {
	ctx    context.Context
	tree   *Tree
	folder string
}

func (t *Tree) scratchIndex(ctx context.Context, content string) (*scratchIndex, error) {
	index, err := t.copyIndex(context.WithoutCancel(ctx), "index")
	if err != nil {
		return nil, err
	}
	if _, err = index.git("", "read-tree", "--reset", content); err != nil {
		index.remove()
		return nil, err
	}
	return index, nil
}

// copyIndex spares git from reading every file. If the original is gone, the copy is empty.
func (t *Tree) copyIndex(ctx context.Context, name string) (*scratchIndex, error) {
	folder, err := os.MkdirTemp("", "ralplan-index-")
	if err != nil {
		return nil, err
	}
	index := &scratchIndex{ctx, t, folder}
	if err := copyKeepingTime(filepath.Join(t.GitDir, name), index.file()); err != nil {
		index.remove()
		return nil, err
	}
	return index, nil
}

// copyKeepingTime copies an index, if there is one. By its time git knows the
// files that changed too soon for their own time to show it.
func copyKeepingTime(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return cmp.Or(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

func (i *scratchIndex) file() string { return filepath.Join(i.folder, "index") }

func (i *scratchIndex) remove() { _ = os.RemoveAll(i.folder) }

type fileChange struct {
	path      string
	untracked bool
}

func (i *scratchIndex) changes(options ...string) (changes []fileChange, err error) {
	out, err := i.git("", append([]string{"ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard"}, options...)...)
	for _, entry := range git.Fields(out) {
		changes = append(changes, fileChange{entry[len("? "):], entry[0] == '?'})
	}
	return changes, err
}

func (i *scratchIndex) git(stdin string, args ...string) (string, error) {
	cmd := git.Command(i.ctx, i.tree.Dir, i.tree.pinned(args)...)
	cmd.Env, cmd.Stdin = append(cmd.Env, "GIT_INDEX_FILE="+i.file()), strings.NewReader(stdin)
	return git.Output(i.ctx, cmd)
}
