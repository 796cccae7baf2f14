package worktree

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ralplan/internal/git"
)

// Claim says whether a path belongs to the work.
type Claim int

// The claims on a path.
const (
	UnlessLeftover Claim = iota
	// Named is the worker's once it is written to, even where a command has left it.
	Named
	Never
)

// Capture returns the work in the tree as a git tree: Base with every change to
// the files, committed or not, but for ignored files and leftovers.
func (t *Tree) Capture(ctx context.Context, claim func(path string) Claim) (string, error) {
	index, err := t.scratchIndex(ctx, t.Base)
	if err != nil {
		return "", err
	}
	defer index.remove()
	changes, err := index.changes()
	if err != nil {
		return "", err
	}
	var edited []string
	added := map[string]bool{}
	for _, c := range changes {
		stamp, left := t.Leftovers[c.path]
		switch {
		case claim(c.path) == Never:
		case strings.HasSuffix(c.path, "/"): // a repository inside this one
		case left && stamp == t.stamp(c.path):
		case c.untracked && claim(c.path) != Named && t.predatesWork(c.path):
		case c.untracked:
			added[c.path] = true
		default:
			edited = append(edited, c.path)
		}
	}
	// A file must go before a folder takes its name, and a folder goes with the link that takes its name.
	paths := slices.DeleteFunc(edited, func(file string) bool { return below(file, func(folder string) bool { return added[folder] }) })
	paths = slices.AppendSeq(paths, maps.Keys(added))
	if _, err := index.git(strings.Join(paths, "\x00"), "-c", "core.safecrlf=false", "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return "", err
	}
	return index.git("", "write-tree")
}

// Unseal takes whatever has changed since Sealed as leftovers. A file of the
// work stays part of it, so that what a formatter did to it is kept.
func (t *Tree) Unseal(ctx context.Context) error {
	if t.Sealed == "" {
		return nil
	}
	index, err := t.scratchIndex(ctx, t.Sealed)
	if err != nil {
		return err
	}
	defer index.remove()
	// Whole folders, so that a node_modules is one entry.
	changes, err := index.changes("--directory", "--no-empty-directory")
	if err != nil {
		return err
	}
	work, err := index.git("", "diff-tree", "-r", "-z", "--name-only", "--no-renames", t.Base, t.Sealed, "--")
	if err != nil {
		return err
	}
	t.Sealed, t.Leftovers = "", map[string]string{}
	for _, c := range changes {
		t.Leftovers[c.path] = t.stamp(c.path)
	}
	for _, path := range git.Fields(work) {
		delete(t.Leftovers, path)
	}
	return nil
}

// LostLeftovers reports whether a file that commands left has been changed since,
// as Replay does to one that is tracked.
func (t *Tree) LostLeftovers() bool {
	for path, stamp := range t.Leftovers {
		if !strings.HasSuffix(path, "/") && stamp != t.stamp(path) {
			return true
		}
	}
	return false
}

// Adopt makes the wanted leftovers part of the work, and reports whether there were any.
func (t *Tree) Adopt(wanted func(path string) bool) bool {
	before := len(t.Leftovers)
	maps.DeleteFunc(t.Leftovers, func(path, _ string) bool { return wanted(path) })
	return len(t.Leftovers) < before
}

// Unseen returns those of the paths that came with the work, and that Capture
// cannot take: ignored files, and whatever lies in another repository.
func (t *Tree) Unseen(ctx context.Context, paths []string) (unseen []string, err error) {
	var files []string
	for _, path := range paths {
		switch info, err := os.Lstat(filepath.Join(t.Dir, path)); {
		case err != nil || !filepath.IsLocal(path) || t.predatesWork(path):
		case below(path, func(folder string) bool { return t.stamp(folder+"/.git") != absentStamp }):
			unseen = append(unseen, path)
		case !info.IsDir():
			files = append(files, path)
		}
	}
	if len(files) == 0 {
		return unseen, nil
	}
	index, err := t.scratchIndex(ctx, t.Base)
	if err != nil {
		return nil, err
	}
	defer index.remove()
	ignored, err := index.git("", append([]string{"--literal-pathspecs", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"}, files...)...)
	return append(unseen, git.Fields(ignored)...), err
}

// NoteIgnored keeps what git ignores now out of the work, even if the work
// rewrites .gitignore: it may be the user's .env.
func (t *Tree) NoteIgnored(ctx context.Context) error {
	out, err := git.Run(ctx, t.Dir, t.pinned([]string{"status", "--porcelain", "-z", "--no-renames", "--ignore-submodules", "--untracked-files=all", "--ignored=matching"})...)
	if err != nil {
		return err
	}
	t.Ignored = map[string]bool{}
	for _, entry := range git.Fields(out) {
		if path, ignored := strings.CutPrefix(entry, "!! "); ignored {
			t.Ignored[path] = true
		}
	}
	return nil
}

func (t *Tree) predatesWork(file string) bool {
	known := func(path string) bool { return t.Leftovers[path] != "" || t.Ignored[path] }
	return known(file) || below(file, func(folder string) bool { return known(folder + "/") })
}

func below(file string, is func(folder string) bool) bool {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if is(folder) {
			return true
		}
	}
	return false
}
