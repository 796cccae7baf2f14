package main

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ralplan/internal/git"
	"ralplan/internal/repo"
)

// findClone returns clones/owner/name if it exists, and otherwise clones/name.
func findClone(clones, repository string) string {
	nested := filepath.Join(clones, filepath.FromSlash(repository))
	if _, err := os.Stat(nested); err == nil {
		return nested
	}
	return filepath.Join(clones, path.Base(repository))
}

var testFile = regexp.MustCompile(`(^|/)(tests?|testdata)/|(^|/)test_|[_.]test\.`)

func isSource(file string) bool { return repo.IsCode(file) && !testFile.MatchString(file) }

// touchedSources returns the source files that a commit changes, tests left out.
func touchedSources(ctx context.Context, clone, commit string) ([]string, error) {
	names, err := git.Run(ctx, clone, "diff-tree", "-r", "-z", "--name-only", commit+"^", commit)
	return slices.DeleteFunc(git.Fields(names), func(file string) bool { return !isSource(file) }), err
}

// checkOutParent makes folder a repository of the commit's parent and its
// history. It holds no later object, so no tool can find the answer in it.
func checkOutParent(ctx context.Context, clone, commit, folder string) error {
	var err error
	run := func(dir string, args ...string) (out string) {
		if err == nil {
			out, err = git.Run(ctx, dir, args...)
		}
		return out
	}
	parent := run(clone, "rev-parse", "--verify", commit+"^")
	objects := run(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
	run(folder, "init", "--quiet", "--template=", "--initial-branch=main")
	if err != nil {
		return err
	}
	// Borrow the clone's objects for just as long as it takes to copy the parent's.
	borrowed := filepath.Join(folder, ".git", "objects", "info", "alternates")
	err = os.WriteFile(borrowed, []byte(objects+"\n"), 0o644)
	run(folder, "update-ref", "HEAD", parent)
	// A partial clone lacks its largest files, which no plan needs; and from one,
	// git repack would copy the later commits too.
	run(folder, "pack-objects", "--all", "--missing=allow-any", "--window=0", "--quiet", ".git/objects/pack/pack")
	if err == nil {
		err = os.Remove(borrowed)
	}
	run(folder, "read-tree", "HEAD")
	missing := run(folder, "rev-list", "--objects", "--missing=print", "--quiet", "--max-count=1", "HEAD")
	for _, entry := range git.Fields(run(folder, "ls-files", "--stage", "-z")) {
		if stage, file, _ := strings.Cut(entry, "\t"); strings.Contains(missing, strings.Fields(stage)[1]) {
			run(folder, "update-index", "--skip-worktree", "--", file)
		}
	}
	run(folder, "-c", "core.autocrlf=false", "checkout-index", "--all", "--index")
	return err
}
