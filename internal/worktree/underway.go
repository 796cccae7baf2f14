package worktree

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Operation is a git command that stops half way for the user. Git tells of one
// only by the files that it keeps meanwhile.
type Operation string

// Merge is the one operation that leaves HEAD where the user had it.
const Merge Operation = "merge"

var operations = []struct {
	file string
	name Operation
}{
	{"rebase-merge", "rebase"}, {"rebase-apply", "rebase or `git am`"}, {"BISECT_LOG", "bisect"},
	{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}, {"MERGE_HEAD", Merge},
}

// Underway is the operation that the checkout is in the middle of, or "".
func (c *Clone) Underway() Operation {
	for _, operation := range operations {
		if _, err := os.Stat(filepath.Join(c.gitDir, operation.file)); err == nil {
			return operation.name
		}
	}
	return ""
}

// IsBeingRebased reports a rebase in any checkout. To abort it would drop the branch's later commits.
func (b Branch) IsBeingRebased() bool {
	common := os.DirFS(b.clone.commonDir)
	main, _ := fs.Glob(common, "rebase-*/head-name")
	linked, _ := fs.Glob(common, "worktrees/*/rebase-*/head-name")
	return slices.ContainsFunc(append(main, linked...), func(file string) bool {
		ref, _ := fs.ReadFile(common, file)
		return strings.TrimSpace(string(ref)) == b.ref()
	})
}
