package worktree_test

import (
	"fmt"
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

func TestCaptureAgreesWithGitAddAndSurvivesAReplay(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	ctx, root, random := t.Context(), t.TempDir(), rand.New(rand.NewPCG(1, 2))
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
	tree, err := clone.Add(ctx, t.TempDir(), "task", must(clone.Head(ctx)))
	must("", err)
	all := func(string) worktree.Claim { return worktree.UnlessLeftover }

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
