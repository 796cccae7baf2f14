package repo

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

const (
	// mapSize is how far a map opens subfolders. The folder asked for is always open.
	mapSize = 4 << 10
	// A subfolder shows this many of its files at most, so that none crowds out the rest.
	maxNamesInSubfolder = 30
)

// folder is one line of a map.
type folder struct {
	dir        string // "" or ending in a slash
	files      []string
	subfolders []*folder
	total      int
	code       int
	isOpen     bool
}

// Map is what the list tool prints for a folder or a glob; "" is the whole repository.
func (r *Repo) Map(pattern string) (string, error) {
	paths, err := r.glob(pattern)
	if err != nil {
		return "", err
	}
	var out page
	if len(paths) == 0 {
		out.notef("no files; ignored files and key files are never shown")
		return out.String(), nil
	}
	top := newFolder("", paths)
	for len(top.files) == 0 && len(top.subfolders) == 1 {
		top = top.subfolders[0]
	}
	budget := mapSize
	if strings.ContainsAny(pattern, "*?{") {
		budget = maxOutput / 2
	}
	isWhole := top.open(budget)
	top.print(&out, maxOutput/64)
	if !isWhole || out.isFull || strings.Contains(out.String(), " more)") {
		out.notef("name/(n) holds n files; list a folder or a glob for more")
	}
	return out.String(), nil
}

// newFolder builds the tree of sorted paths, all of which start with dir.
func newFolder(dir string, paths []string) *folder {
	f := &folder{dir: dir, total: len(paths)}
	for len(paths) > 0 {
		name, _, isNested := strings.Cut(paths[0][len(dir):], "/")
		if !isNested {
			f.files, f.code, paths = append(f.files, name), f.code+1-codeFirst(name), paths[1:]
			continue
		}
		end, _ := slices.BinarySearch(paths, dir+name+string('/'+1))
		sub := newFolder(dir+name+"/", paths[:end])
		for len(sub.files) == 0 && len(sub.subfolders) == 1 {
			sub = sub.subfolders[0]
		}
		f.subfolders, f.code, paths = append(f.subfolders, sub), f.code+sub.code, paths[end:]
	}
	return f
}

// open opens folders while they fit, and reports whether all did.
func (f *folder) open(budget int) bool {
	f.isOpen = true
	budget -= len(f.line(maxNamesInSubfolder))
	isWhole := true
	for waiting := slices.Clone(f.subfolders); len(waiting) > 0; {
		next := slices.MaxFunc(waiting, func(a, b *folder) int { return cmp.Compare(a.interest(), b.interest()) })
		waiting = slices.DeleteFunc(waiting, func(other *folder) bool { return other == next })
		cost := len(next.line(maxNamesInSubfolder))
		if cost > budget {
			if isWhole = false; budget < 100 {
				break
			}
			continue
		}
		next.isOpen, budget, waiting = true, budget-cost, append(waiting, next.subfolders...)
	}
	return isWhole
}

// interest is highest for shallow folders with much of the project's own code.
func (f *folder) interest() float64 {
	depth := float64(strings.Count(f.dir, "/"))
	interest := float64(f.code+1) / (depth * depth)
	if IsPeripheral(f.dir) {
		return interest / 1000
	}
	return interest
}

// IsPeripheral reports a path that lies in tests, examples or others' code.
func IsPeripheral(name string) bool {
	for part := range strings.SplitSeq(strings.ToLower(path.Dir(name)), "/") {
		switch strings.Trim(part, "_") {
		case "test", "tests", "testdata", "spec", "e2e", "fixtures", "mocks", "snapshots", "example", "examples", "samples",
			"bench", "benches", "benchmarks", "doc", "docs", "vendor", "third_party", "node_modules", "dist":
			return true
		}
	}
	return false
}

func (f *folder) print(out *page, maxNames int) {
	if len(f.files) > 0 || slices.ContainsFunc(f.subfolders, func(sub *folder) bool { return !sub.isOpen }) {
		out.addf("%s", around(f.line(maxNames), 0, maxOutput/2))
	}
	for _, sub := range f.subfolders {
		if sub.isOpen {
			sub.print(out, maxNamesInSubfolder)
		}
	}
}

func (f *folder) line(maxNames int) string {
	names := []string{oneLine(cmp.Or(f.dir, "./")) + ":"}
	shown := f.files
	if len(shown) > maxNames {
		shown = slices.DeleteFunc(slices.Clone(shown), func(name string) bool { return containsAny(name, "_test.", ".test.", ".spec.") })
	}
	for _, name := range shown[:min(len(shown), maxNames)] {
		names = append(names, oneWord(name))
	}
	if more := len(f.files) - min(len(shown), maxNames); more > 0 {
		names = append(names, fmt.Sprintf("(+%d more)", more))
	}
	for _, sub := range f.subfolders {
		if !sub.isOpen {
			names = append(names, fmt.Sprintf("%s(%d)", oneWord(sub.dir[len(f.dir):]), sub.total))
		}
	}
	return strings.Join(names, " ")
}

func oneWord(name string) string {
	if strings.Contains(name, " ") {
		return strconv.Quote(name)
	}
	return oneLine(name)
}
