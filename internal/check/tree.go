package check

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"ralplan/internal/repo"
	"ralplan/internal/text"
)

// tree finds the files that a plan means by the paths that it writes.
type tree struct {
	repo       *repo.Repo
	dir        string
	paths      []string
	byName     func() map[string][]string // by folded base name
	folders    func() map[string]bool     // folded names, at any depth
	extensions func() map[string]bool
	sources    map[string]*source
}

func newTree(r *repo.Repo, dir string) (*tree, error) {
	paths, err := r.Files()
	t := &tree{repo: r, dir: dir, paths: paths, sources: map[string]*source{}}
	t.byName = sync.OnceValue(func() map[string][]string {
		byName := make(map[string][]string, len(paths))
		for _, file := range paths {
			name := fold(path.Base(file))
			byName[name] = append(byName[name], file)
		}
		return byName
	})
	t.folders = sync.OnceValue(func() map[string]bool {
		folders, last := map[string]bool{}, ""
		for _, file := range paths {
			if dir, _ := path.Split(file); dir != last {
				last = dir
				for name := range strings.SplitSeq(fold(dir), "/") {
					folders[name] = true
				}
			}
		}
		return folders
	})
	t.extensions = sync.OnceValue(func() map[string]bool {
		extensions := map[string]bool{}
		for name := range t.byName() {
			extensions[path.Ext(name)] = true
		}
		return extensions
	})
	return t, err
}

func fold(s string) string { return strings.ToLower(norm.NFC.String(s)) }

// endsIn reports whether tail is the whole path or its last parts.
func endsIn(whole, tail string) bool {
	return whole == tail || strings.HasSuffix(whole, "/"+tail)
}

// resolve returns the listed files that written can mean: the one at that
// path, else those that end in it, else the one in which someone's absolute
// path ends. Letter case does not count.
func (t *tree) resolve(written string) []string {
	written = path.Clean(written)
	for _, exact := range []string{written, path.Join(t.dir, written)} {
		if _, found := slices.BinarySearch(t.paths, exact); found {
			return []string{exact}
		}
	}
	tail := fold(bare(written))
	var ending, longest []string
	for _, file := range t.byName()[path.Base(tail)] {
		switch folded := fold(file); {
		case folded == tail:
			return []string{file}
		case endsIn(folded, tail):
			ending = append(ending, file)
		case endsIn(tail, folded) && t.isHome(written, tail[:len(tail)-len(folded)], file) && (longest == nil || len(file) > len(longest[0])):
			longest = []string{file}
		}
	}
	if ending != nil {
		return ending
	}
	return longest
}

// isHome reports whether the start of a path can be where its author keeps the
// repository. Any project has a README.md, so a file at the top needs our name before it.
func (t *tree) isHome(written, start, file string) bool {
	first, _, _ := strings.Cut(start, "/")
	return (isOutside(written) || !t.folders()[first]) && (isDeep(file) || path.Base(start) == fold(filepath.Base(t.repo.Root())))
}

// bare removes what only says where a path starts: "../", "/", "@/" or an elided "…/".
func bare(written string) string {
	if _, after, elided := strings.Cut(written, ".../"); elided {
		return bare(after)
	}
	for {
		trimmed := strings.TrimLeft(strings.TrimPrefix(written, "../"), "/@")
		if trimmed == written {
			return written
		}
		written = trimmed
	}
}

// isOutside reports whether a path starts somewhere other than the repository's root.
func isOutside(written string) bool {
	written = path.Clean(written)
	return strings.ContainsAny(written[:1], "/~$%") || written == ".." || strings.HasPrefix(written, "../") || len(written) > 1 && written[1] == ':'
}

// isPattern reports whether a path stands for many, or has a part to fill in.
func isPattern(written string) bool {
	return strings.ContainsAny(written, "*{}<>$") || strings.Contains(written, ".../") || strings.Contains(written, "YYYY")
}

// nearest returns the file that a missing path most likely means: one of that
// name elsewhere, or one of a like name in that folder.
func (t *tree) nearest(written string) (string, bool) {
	written = bare(path.Clean(written))
	dir, name := path.Split(written)
	if namesakes := t.byName()[fold(name)]; len(namesakes) == 1 {
		return namesakes[0], true
	} else if len(namesakes) > 1 {
		return text.Nearest(written, namesakes[:min(len(namesakes), maxNeighbours)])
	}
	var stems, files []string
	start, _ := slices.BinarySearch(t.paths, dir)
	for _, file := range t.paths[start:min(len(t.paths), start+maxNeighbours)] {
		if in, base := path.Split(file); (in == dir || dir == "") && (path.Ext(base) == path.Ext(name) || in == dir && stem(base) == stem(name)) {
			stems, files = append(stems, stem(base)), append(files, file)
		}
	}
	if near, ok := nearestName(stem(name), stems); ok {
		return files[slices.Index(stems, near)], true
	}
	return "", false
}

// maxNeighbours bounds the search for a near match.
const maxNeighbours = 500

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// source returns a file's lines, or nil if it is not text that may be read.
func (t *tree) source(file string) *source {
	s, known := t.sources[file]
	if !known {
		if content, err := t.repo.Text(file); err == nil {
			s = &source{Text: content, path: file, defined: map[string][]int{}}
		}
		t.sources[file] = s
	}
	return s
}

func isDeep(written string) bool { return strings.Contains(written, "/") }

// isInFolder tells "pay/card" and "newdir/" from "/api/orders" and "text/html".
func (t *tree) isInFolder(written string) bool {
	first, rest, deep := strings.Cut(fold(written), "/")
	return deep && (t.folders()[first] || first != "" && (rest == "" || strings.Contains(rest, "/")))
}

// matches reports whether a glob names any file.
func (t *tree) matches(glob string) bool {
	return slices.ContainsFunc(t.paths, func(file string) bool {
		matched, _ := doublestar.Match(glob, file)
		return matched
	})
}
