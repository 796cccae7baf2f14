package role

import (
	"context"
	"sync"

	"ralplan/internal/repo"
)

// library remembers the results of lookups, so that every brief of a run
// repeats them to the byte and none is done twice.
type library struct {
	repo    *repo.Repo
	mu      sync.Mutex
	results map[string]result

	redacted map[string]string
}

type result struct {
	text string // empty if the lookup failed
	last int    // of a read, the last line shown
}

func newLibrary(r *repo.Repo) *library {
	return &library{repo: r, results: map[string]result{}, redacted: map[string]string{}}
}

// redact is repo.Redact, done once for a text that every later brief repeats.
func (l *library) redact(content string) string {
	if _, known := l.redacted[content]; !known {
		l.redacted[content] = repo.Redact(content)
	}
	return l.redacted[content]
}

func (l *library) look(ctx context.Context, lookup repo.Lookup) result {
	key := lookup.String()
	l.mu.Lock()
	found, known := l.results[key]
	l.mu.Unlock()
	if known {
		return found
	}
	var err error
	if path, from, to, isRead := lookup.Span(); isRead {
		found.text, found.last, err = l.repo.Excerpt(path, from, to)
	} else {
		found.text, err = l.repo.Look(ctx, lookup)
	}
	if err != nil {
		found = result{}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.results[key] = found
	return found
}

// length is the number of lines in a file, and zero for one that cannot be read.
func (l *library) length(path string) int {
	lines, _ := l.repo.Lines(path)
	return len(lines)
}
