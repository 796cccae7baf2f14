package worktree

import (
	"context"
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
	folder, err := os.MkdirTemp("", "ralplan-index-")
	if err != nil {
		return nil, err
	}
	index := &scratchIndex{context.WithoutCancel(ctx), t, folder}
	// A copy spares git from reading every file. It keeps the original's time, by
	// which git knows the files that changed too soon for their own time to show it.
	original := filepath.Join(t.GitDir, "index")
	if info, statErr := os.Stat(original); statErr == nil {
		var data []byte
		if data, err = os.ReadFile(original); err == nil {
			err = os.WriteFile(index.file(), data, 0o600)
		}
		if err == nil {
			err = os.Chtimes(index.file(), info.ModTime(), info.ModTime())
		}
	}
	if err == nil {
		_, err = index.git("", "read-tree", "--reset", content)
	}
	if err != nil {
		index.remove()
		return nil, err
	}
	return index, nil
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
