package repo

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"ralplan/internal/git"
)

// disk is the files as they are now.
type disk struct {
	root  string
	isGit bool
}

func (d disk) list(ctx context.Context) ([]entry, error) {
	if !d.isGit {
		names, err := walk(d.root)
		return d.inspect(ctx, names), err
	}
	others := []string{"--others", "--exclude-standard"}
	for _, name := range toolFolders {
		others = append(others, "--exclude="+name+"/")
	}
	// The tracked files are inspected while git still looks for the others.
	var found [2][]entry
	var group errgroup.Group
	for i, which := range [][]string{{"--cached"}, others} {
		group.Go(func() error {
			output, err := git.Run(ctx, d.root, append([]string{"--work-tree=.", "ls-files", "-z"}, which...)...)
			names := git.Fields(output)
			if len(names) > maxFiles {
				return errTooMany
			}
			found[i] = d.inspect(ctx, names)
			return err
		})
	}
	err := group.Wait()
	return append(found[0], found[1]...), err
}

func (d disk) inspect(ctx context.Context, names []string) []entry {
	shares := slices.Collect(slices.Chunk(names, len(names)/workers()+1))
	found := make([][]entry, len(shares))
	var group sync.WaitGroup
	for i, share := range shares {
		group.Go(func() { found[i] = d.present(ctx, share) })
	}
	group.Wait()
	return slices.Concat(found...)
}

// present keeps the names that are files or links now, and opens submodules.
func (d disk) present(ctx context.Context, names []string) []entry {
	entries := make([]entry, 0, len(names))
	seen := folders{d, map[string]map[string]fs.FileMode{}}
	for _, name := range names {
		name = strings.TrimSuffix(name, "/")
		switch kind, found := seen.kindOf(name); {
		case !found:
		case kind.IsRegular() || kind&fs.ModeSymlink != 0:
			entries = append(entries, entry{path: name, link: !kind.IsRegular()})
		case kind.IsDir() && isWorkTree(d.absolute(name)):
			// A submodule that git cannot read is left out, like one that is not checked out.
			inner, _ := disk{d.absolute(name), true}.list(ctx)
			for _, file := range inner {
				file.path = name + "/" + file.path
				entries = append(entries, file)
			}
		}
	}
	return entries
}

// folders tells what names are by listing each folder once, which costs far
// less than asking about each file.
type folders struct {
	disk
	listings map[string]map[string]fs.FileMode // nil for what is no real folder
}

// kindOf finds nothing below a tracked folder that has become a link to another.
func (f folders) kindOf(name string) (kind fs.FileMode, found bool) {
	listing := f.listing(path.Dir(name))
	if kind, found = listing[path.Base(name)]; found || listing == nil {
		return kind, found
	}
	// Some systems list a name in another letter case or Unicode form than git does.
	info, err := os.Lstat(f.absolute(name))
	if err != nil {
		return 0, false
	}
	return info.Mode().Type(), true
}

func (f folders) listing(dir string) map[string]fs.FileMode {
	listing, known := f.listings[dir]
	if known {
		return listing
	}
	isReal := dir == "."
	if !isReal && filepath.IsLocal(dir) {
		kind, found := f.kindOf(dir)
		isReal = found && kind.IsDir()
	}
	if isReal {
		entries, _ := os.ReadDir(f.absolute(dir))
		listing = make(map[string]fs.FileMode, len(entries))
		for _, entry := range entries {
			listing[entry.Name()] = entry.Type()
		}
	}
	f.listings[dir] = listing
	return listing
}

func (d disk) absolute(name string) string {
	return filepath.Join(d.root, filepath.FromSlash(name))
}

func (d disk) resolve(name string) (string, error) {
	target, err := filepath.EvalSymlinks(d.absolute(name))
	if err != nil {
		return "", fs.ErrNotExist
	}
	inside, err := filepath.Rel(d.root, target)
	if err != nil || !filepath.IsLocal(inside) {
		return "", ErrOutside
	}
	return filepath.ToSlash(inside), nil
}

func (d disk) has(name string) bool {
	root, err := os.OpenRoot(d.root)
	if err != nil {
		return false
	}
	defer root.Close()
	_, err = root.Lstat(name)
	return err == nil
}

func (d disk) open(context.Context) (reader, error) { return newDiskReader(d.root) }
