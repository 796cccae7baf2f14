package repo

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"sync/atomic"
)

const (
	defaultLimit  = 100
	maxPatternLen = 2000
	matchWidth    = 200
)

// Query is a search by regular expression, line by line.
type Query struct {
	Pattern string
	// Glob is a folder, a file, or a pattern; one with no slash matches at any depth.
	Glob       string
	IgnoreCase bool
	Limit      int // 100 if zero
}

// Match is a redacted line; a long one is cut down to the part that matched.
type Match struct {
	Path string
	Line int
	Text string
}

// Search returns the first matches, in the order of paths and lines. The pattern
// sees only redacted text.
func (r *Repo) Search(ctx context.Context, q Query) ([]Match, error) {
	pattern, sieve, err := q.compile()
	if err != nil {
		return nil, err
	}
	paths, err := r.glob(q.Glob)
	if err != nil {
		return nil, err
	}
	limit := cmp.Or(max(q.Limit, 0), defaultLimit)
	byFile := make([][]Match, len(paths))
	var total atomic.Int64
	err = r.Scan(ctx, paths, func(i int, data []byte) bool {
		for number, line := range sieve.lines(paths[i], data) {
			if at := pattern.FindStringIndex(line); at != nil {
				byFile[i] = append(byFile[i], Match{paths[i], number, around(line, at[0], matchWidth)})
			}
			if len(byFile[i]) == limit || ctx.Err() != nil {
				break
			}
		}
		return total.Add(int64(len(byFile[i]))) < int64(limit)
	})
	matches := slices.Concat(byFile...)
	return matches[:min(len(matches), limit)], err
}

func (q Query) compile() (*regexp.Regexp, sieve, error) {
	if q.Pattern == "" || len(q.Pattern) > maxPatternLen {
		return nil, nil, fmt.Errorf("give a pattern of 1 to %d bytes", maxPatternLen)
	}
	source := q.Pattern
	if q.IgnoreCase {
		source = "(?i)" + source
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, nil, fmt.Errorf("%w; use RE2 syntax, with a backslash before a literal ( [ { . * + ?", err)
	}
	pattern, err := regexp.Compile(source)
	return pattern, sieveFor(tree), err
}
