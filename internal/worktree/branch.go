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

// Branch is the one branch that a run moves.
type Branch struct {
	clone *Clone
	Name  string
}

// Branch returns the branch of that name, which need not exist.
func (c *Clone) Branch(name string) Branch { return Branch{c, name} }

// FreeBranch returns a branch named folder/name, or nearly so, that does not exist yet.
func (c *Clone) FreeBranch(ctx context.Context, folder, name string) (Branch, error) {
	out, err := git.Run(ctx, c.Root, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/", "refs/tags/")
	taken := strings.Fields(strings.ToLower(out))
	stem := folder + "/" + name
	if slices.Contains(taken, folder) { // git cannot have both a and a/b
		stem = folder + "-" + name
	}
	for n, free := 2, stem; ; n, free = n+1, fmt.Sprintf("%s-%d", stem, n) {
		if !slices.ContainsFunc(taken, func(other string) bool { return strings.HasPrefix(other+"/", strings.ToLower(free)+"/") }) {
			return c.Branch(free), err
		}
	}
}

func (b Branch) ref() string { return "refs/heads/" + b.Name }

// Tip is the branch's commit, or "" if there is no such branch.
func (b Branch) Tip(ctx context.Context) (string, error) {
	tip, err := git.Run(ctx, b.clone.Root, "rev-parse", "--quiet", "--verify", b.ref())
	if git.AnsweredNo(err) {
		return "", nil
	}
	return tip, err
}

// Move sets the branch to a commit, if it is still at from. With no from it creates it.
func (b Branch) Move(ctx context.Context, from, to string) error {
	_, err := change(ctx, b.clone.Root, "update-ref", "--create-reflog", "-m", "ralplan", b.ref(), to, from)
	return err
}

// WorkerMark is the variable by which the reflog tells a worker's commits from the user's.
const WorkerMark = "GIT_REFLOG_ACTION=" + workerAction

const workerAction = "ralplan worker"

// UndoWorker takes the branch back to where anyone but a worker last left it,
// and reports whether that moved it.
func (b Branch) UndoWorker(ctx context.Context) (moved bool, err error) {
	log, err := git.Run(ctx, b.clone.Root, "log", "--walk-reflogs", "--format=%H %gs", b.ref(), "--")
	tip, _, _ := strings.Cut(log, " ")
	for line := range strings.Lines(log) {
		if commit, action, _ := strings.Cut(line, " "); !strings.HasPrefix(action, workerAction) {
			if commit == tip {
				break
			}
			return true, b.Move(ctx, tip, commit)
		}
	}
	return false, err
}

// CheckedOutIn is the folder that has the branch checked out, or "".
func (b Branch) CheckedOutIn(ctx context.Context) (dir string, err error) {
	err = b.clone.exclusively(func() error {
		dir, err = git.Run(ctx, b.clone.Root, "for-each-ref", "--format=%(worktreepath)", b.ref())
		return err
	})
	return dir, err
}

// IsCurrent reports whether the user's checkout is on the branch.
func (b Branch) IsCurrent(ctx context.Context) bool { return b.clone.Current(ctx) == b.Name }

// Switch puts the user's checkout on the branch.
func (b Branch) Switch(ctx context.Context) error {
	_, err := change(ctx, b.clone.Root, "switch", "--quiet", "--no-overwrite-ignore", b.Name)
	return err
}

// Unlock removes the lock of a git that was killed while it moved the branch.
func (b Branch) Unlock() {
	_ = os.Remove(filepath.Join(b.clone.commonDir, filepath.FromSlash(b.ref())+".lock"))
}
