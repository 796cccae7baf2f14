package repo

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// glob returns the files that a folder, a file or a pattern names; "" is all, and
// a leading ! gives the others.
func (r *Repo) glob(pattern string) ([]string, error) {
	x, err := r.index()
	if err != nil {
		return nil, err
	}
	if excluded, ok := strings.CutPrefix(pattern, "!"); ok {
		paths, err := r.glob(strings.TrimLeft(excluded, "!"))
		return slices.DeleteFunc(slices.Clone(x.paths), func(name string) bool {
			_, found := slices.BinarySearch(paths, name)
			return found
		}), err
	}
	clean, err := r.relative(pattern)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	}
	if paths := x.under(clean); len(paths) > 0 || clean == "." {
		return paths, nil
	}
	if _, found := x.find(clean); found && strings.Contains(pattern, "/") {
		return []string{clean}, nil
	}
	// A real folder is no pattern, though it is named like app/[id].
	dir := path.Dir(clean)
	for dir != "." && len(x.under(dir)) == 0 {
		dir = path.Dir(dir)
	}
	rest := strings.TrimPrefix(clean, dir+"/")
	if !strings.Contains(clean, "/") {
		rest = "**/" + rest
	}
	if !doublestar.ValidatePattern(rest) {
		return nil, errors.New("the glob is not valid; write it like src/**/*.go")
	}
	return slices.DeleteFunc(slices.Clone(x.under(dir)), func(name string) bool {
		return !doublestar.MatchUnvalidated(rest, strings.TrimPrefix(name, dir+"/"))
	}), nil
}
