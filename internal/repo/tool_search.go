package repo

import (
	"context"
	"errors"
	"slices"
	"strings"

	"ralplan/internal/text"
)

const (
	maxShownDefinitions = 20
	maxShownUses        = 60
	maxShownFiles       = 60
)

func (r *Repo) showSearch(ctx context.Context, q Query) (string, error) {
	q.Limit = defaultLimit + 1
	matches, err := r.Search(ctx, q)
	if err != nil {
		return "", err
	}
	var out page
	switch shown := out.addMatches(matches[:min(len(matches), defaultLimit)]); {
	case shown < len(matches):
		out.notef("more from %s on; narrow the pattern or the glob", oneLine(matches[shown].Path))
	case shown == 0:
		paths, _ := r.glob(q.Glob)
		out.notef("no match in %s", text.Count(len(paths), "file"))
	}
	return out.String(), nil
}

func (r *Repo) showSymbol(ctx context.Context, name string) (string, error) {
	if strings.TrimSpace(name) == "" {
		return "", errors.New("give the name of an identifier")
	}
	symbol, err := r.Symbol(ctx, name)
	if err != nil {
		return "", err
	}
	// Callers in code matter more than mentions in docs and data.
	slices.SortStableFunc(symbol.Uses, func(a, b Match) int { return codeFirst(a.Path) - codeFirst(b.Path) })
	var out page
	out.addf("%s:", text.Count(len(symbol.Definitions), "definition"))
	definitions := out.addMatches(symbol.Definitions[:min(len(symbol.Definitions), maxShownDefinitions)])
	out.addf("%s:", text.Count(len(symbol.Uses)+symbol.Omitted, "use"))
	uses := out.addMatches(symbol.Uses[:min(len(symbol.Uses), maxShownUses)])
	if rest := slices.Concat(symbol.Definitions[definitions:], symbol.Uses[uses:]); len(rest)+symbol.Omitted > 0 {
		files := slices.CompactFunc(rest, func(a, b Match) bool { return a.Path == b.Path })
		for _, file := range files[:min(len(files), maxShownFiles)] {
			out.addf("also in %s", oneLine(file.Path))
		}
		out.notef("not all are shown; search with a glob for the rest")
	}
	return out.String(), nil
}

func codeFirst(path string) int {
	if IsCode(path) {
		return 0
	}
	return 1
}

// addMatches prints each path once, and returns how many matches had room.
func (p *page) addMatches(matches []Match) int {
	for i, match := range matches {
		if i == 0 || match.Path != matches[i-1].Path {
			p.addf("%s", oneLine(match.Path))
		}
		if !p.addf("%d\t%s", match.Line, strings.TrimSpace(match.Text)) {
			return i
		}
	}
	return len(matches)
}
