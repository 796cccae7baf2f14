package worktree_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"ralplan/internal/git"
	"ralplan/internal/worktree"
)

// scramble turns files into folders, links, programs and nothing, and back.
func scramble(random *rand.Rand, dir string) {
	names := []string{"a", "b", "a/a", "a/b", "b/a", "a/a/-한 *", "b/a/a"}
	for range 4 {
		name := names[random.IntN(len(names))]
		for folder := filepath.Dir(name); folder != "."; folder = filepath.Dir(folder) {
			if info, err := os.Lstat(filepath.Join(dir, folder)); err == nil && !info.IsDir() {
				_ = os.Remove(filepath.Join(dir, folder))
			}
		}
		path := filepath.Join(dir, name)
		_ = os.RemoveAll(path)
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		switch kind := random.IntN(6); kind {
		case 0:
		case 1:
			_ = os.Symlink("b", path)
		default:
			_ = os.WriteFile(path, fmt.Append(nil, random.IntN(3)), os.FileMode(0o644|kind&1<<6))
		}
	}
}

func all(string) worktree.Claim { return worktree.UnlessLeftover }

// newClone returns a repository of one empty commit, and a way to fail on an error.
func newClone(t *testing.T) (*worktree.Clone, func(string, error) string) {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	ctx, root := t.Context(), t.TempDir()
	must := func(value string, err error) string {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	must(git.Run(ctx, root, "init", "-q"))
	must(git.Run(ctx, root, "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "start", "--allow-empty"))
	clone, err := worktree.Open(ctx, root)
	must("", err)
	return clone, must
}

func TestCaptureAgreesWithGitAddAndSurvivesAReplay(t *testing.T) {
	clone, must := newClone(t)
	ctx, random := t.Context(), rand.New(rand.NewPCG(1, 2))
	tree, err := clone.Add(ctx, t.TempDir(), must(clone.Head(ctx)))
	must("", err)

	for round := range 30 {
		scramble(random, tree.Dir)
		work := must(tree.Capture(ctx, all))
		must(git.Run(ctx, tree.Dir, "add", "--all"))
		if want := must(git.Run(ctx, tree.Dir, "write-tree")); work != want {
			t.Fatalf("round %d: captured %s, and git add gives %s", round, work, want)
		}
		commit := must(clone.Commit(ctx, tree.Base, work, "work"))
		if conflicts, err := tree.Replay(ctx, commit, tree.Base); err != nil || len(conflicts) > 0 || must(tree.Capture(ctx, all)) != work {
			t.Fatalf("round %d: the replay changed the work: %v, %v", round, conflicts, err)
		}
		tree.Base = commit
		must(git.Run(ctx, tree.Dir, "reset", "-q", commit))
	}
}

func TestRecycleGivesWhatAddGives(t *testing.T) {
	clone, must := newClone(t)
	ctx, random := t.Context(), rand.New(rand.NewPCG(3, 4))
	tree, err := clone.Add(ctx, t.TempDir(), must(clone.Head(ctx)))
	must("", err)
	for round := range 20 {
		scramble(random, tree.Dir)
		commit := must(clone.Commit(ctx, tree.Base, must(tree.Capture(ctx, all)), "work"))

		for _, file := range git.Fields(must(git.Run(ctx, tree.Dir, "ls-files", "-z"))) {
			must(git.Run(ctx, tree.Dir, "update-index", "--skip-worktree", "--", file))
		}
		scramble(random, tree.Dir)
		_, _ = git.Run(ctx, filepath.Join(tree.Dir, "a"), "init", "-q", "--template=") // if it is a folder
		must(git.Run(ctx, tree.Dir, "switch", "-qc", fmt.Sprint("branch", round)))

		path := tree.Dir
		tree, err = clone.Recycle(ctx, tree, commit)
		must("", err)
		fresh, err := clone.Add(ctx, t.TempDir(), commit)
		must("", err)
		if got, want := describe(t, tree.Dir), describe(t, fresh.Dir); got != want || tree.Dir != path {
			t.Fatalf("round %d: %s holds\n%s\nand a new tree\n%s", round, tree.Dir, got, want)
		}
	}
}

// describe lists the files with their modes and contents, and what git says of them.
func describe(t *testing.T, dir string) string {
	t.Helper()
	description, statusErr := git.Run(t.Context(), dir, "status", "--porcelain=2", "--branch")
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." || path == ".git" {
			return err
		}
		info, err := entry.Info()
		content, _ := os.ReadFile(filepath.Join(dir, path))
		description += fmt.Sprintln(path, info.Mode(), string(content))
		return err
	})
	if err = errors.Join(statusErr, err); err != nil {
		t.Fatal(err)
	}
	return description
}
