package role

import (
	"context"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"ralplan/internal/repo"
)

// maxEvidence bounds the evidence in a brief, at about 60,000 tokens. Past it,
// roles look things up for themselves.
const maxEvidence = 200 << 10

// handout is the evidence of one brief. It hands over no line twice.
type handout struct {
	*library
	ctx   context.Context
	asked map[string]bool
	shown map[string][]span // by path
	size  int
}

type span struct{ from, to int }

func newHandout(ctx context.Context, l *library) *handout {
	return &handout{library: l, ctx: ctx, asked: map[string]bool{}, shown: map[string][]span{}}
}

// fresh returns the results of lookups, less what was handed over before.
func (h *handout) fresh(lookups []repo.Lookup) []string {
	h.prefetch(lookups)
	var texts []string
	for _, lookup := range lookups {
		for _, part := range h.unseen(lookup) {
			found := h.look(h.ctx, part)
			if found.text == "" || h.size+len(found.text) > maxEvidence {
				continue
			}
			if path, from, _, isRead := part.Span(); isRead {
				h.shown[path] = append(h.shown[path], span{max(from, 1), found.last})
			}
			h.size += len(found.text)
			texts = append(texts, found.text)
		}
	}
	return texts
}

// prefetch runs the lookups that scan the repository side by side.
func (h *handout) prefetch(lookups []repo.Lookup) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, lookup := range lookups {
		if _, _, _, isRead := lookup.Span(); !isRead {
			group.Go(func() error { h.look(h.ctx, lookup); return nil })
		}
	}
	_ = group.Wait()
}

// unseen returns the parts of a lookup that have not been handed over.
func (h *handout) unseen(lookup repo.Lookup) []repo.Lookup {
	if h.asked[lookup.String()] {
		return nil
	}
	h.asked[lookup.String()] = true
	path, from, to, isRead := lookup.Span()
	if !isRead || len(h.shown[path]) == 0 {
		return []repo.Lookup{lookup}
	}
	if to == 0 {
		to = math.MaxInt32
	}
	from, to = max(from, 1), min(to, h.length(path))
	var parts []repo.Lookup
	for _, shown := range slices.SortedFunc(slices.Values(h.shown[path]), func(a, b span) int { return a.from - b.from }) {
		if end := min(shown.from-1, to); from <= end {
			parts = append(parts, repo.ReadLookup(path, from, end))
		}
		from = max(from, shown.to+1)
	}
	if from <= to {
		parts = append(parts, repo.ReadLookup(path, from, to))
	}
	return parts
}
