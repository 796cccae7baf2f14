package evidence

import (
	"context"
	"slices"
	"strings"

	"ralplan/internal/repo"
)

const (
	openingSize = 24 << 10
	maxOpened   = 10
	// A file is shown whole if it is little more than its parts would be.
	partSize = 2 << 10
	// scoreRange leaves out files that are some hundred times less likely than the best.
	scoreRange = 6

	maxParts    = 4
	linesBefore = 20
	linesAfter  = 30
	readmeLines = 60
)

// Opening returns what the first brief holds: a map of the repository, then the
// best files or their relevant parts, about 24 KB in all. Where no file matches,
// the start of the README joins the map.
func Opening(ctx context.Context, r *repo.Repo, task string) ([]repo.Lookup, error) {
	ranked, err := rank(ctx, r, task)
	if err != nil {
		return nil, err
	}
	wanted := []repo.Lookup{repo.ListLookup("")}
	for i, d := range ranked.opened() {
		// The best files get the most room.
		wanted = append(wanted, ranked.parts(d, max(1, maxParts-i))...)
	}
	if len(ranked.docs) == 0 {
		wanted = append(wanted, readme(r)...)
	}
	var lookups []repo.Lookup
	room := openingSize
	for _, lookup := range wanted {
		if shown, err := r.Look(ctx, lookup); err == nil && len(shown) <= room {
			lookups, room = append(lookups, lookup), room-len(shown)
		}
	}
	return lookups, ctx.Err()
}

// opened returns the files to show. One that defines what the task names comes
// second at worst, however many of its callers score higher.
func (r ranking) opened() []*doc {
	var docs []*doc
	hasDefinition := false
	for i := range r.docs {
		switch d := &r.docs[i]; {
		case !hasDefinition && d.signals[identifiersDefined] == 1 && !d.isTest:
			docs, hasDefinition = slices.Insert(docs, min(1, len(docs)), d), true
		case i < maxOpened && d.score >= r.docs[0].score-scoreRange:
			docs = append(docs, d)
		}
	}
	return docs
}

func (r ranking) parts(d *doc, n int) []repo.Lookup {
	if d.size <= (n+1)*partSize {
		return []repo.Lookup{repo.ReadLookup(d.path, 0, 0)}
	}
	lines := r.focus(d, n)
	if len(lines) == 0 {
		lines = []int{linesBefore}
	}
	slices.Sort(lines)
	var lookups []repo.Lookup
	for i := 0; i < len(lines); i++ {
		from := max(1, lines[i]-linesBefore)
		for i+1 < len(lines) && lines[i+1]-linesBefore <= lines[i]+linesAfter+1 {
			i++
		}
		lookups = append(lookups, repo.ReadLookup(d.path, from, lines[i]+linesAfter))
	}
	return lookups
}

func readme(r *repo.Repo) []repo.Lookup {
	paths, _ := r.Files() // ranking has reported any failure
	for _, path := range paths {
		if !strings.Contains(path, "/") && strings.EqualFold(stemOf(path), "readme") {
			return []repo.Lookup{repo.ReadLookup(path, 1, readmeLines)}
		}
	}
	return nil
}
