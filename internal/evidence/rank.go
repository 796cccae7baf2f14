// Package evidence finds the code that matters to a task, with no model and no
// index: one pass over the files, and a look at recent commits.
package evidence

import (
	"cmp"
	"context"
	"math"
	"slices"

	"ralplan/internal/repo"
)

// weights turn signals into a score. docs/context.md says how they were fitted.
var weights = signals{
	wordsInText: 3.1, identifiersUsed: 0.6, identifiersDefined: 1.2, wordsDefined: 0.6, bestPassage: 1.8, bestLine: 0.6, itsTestMatches: 0.8,
	wordsInName: 0.8, nameCovered: 0.7, wordsInFolder: 1.1, changedLately: 1.1, changedForSameWords: 1.6,
	namedInTask: 5, notCode: -3, notCodeAsked: 2, test: -3.5, testAsked: 1.5, peripheral: -0.7, foreign: -3,
}

const maxShownTerms = 4

// File is a file that may matter to a task.
type File struct {
	Path string `json:"path"`
	// Score compares the files of one ranking; a point more is about e times as likely.
	Score float64 `json:"score"`
	// History is the part of Score that comes from past commits.
	History float64 `json:"history"`
	// Line is where the file matches best, or 0.
	Line int `json:"line,omitempty"`
	// Terms are the task's words that count most in the file.
	Terms []string `json:"terms,omitempty"`
}

// ranking is the files that match a task at all, best first.
type ranking struct {
	query *query
	worth []float64 // of each term
	docs  []doc
}

// Rank returns the best files for a task. It returns none rather than files that
// have nothing in common with it.
func Rank(ctx context.Context, r *repo.Repo, task string, limit int) ([]File, error) {
	ranked, err := rank(ctx, r, task)
	if err != nil {
		return nil, err
	}
	files := make([]File, max(0, min(limit, len(ranked.docs))))
	for i := range files {
		files[i] = ranked.describe(&ranked.docs[i])
	}
	return files, nil
}

func rank(ctx context.Context, r *repo.Repo, task string) (ranking, error) {
	commits := make(chan []repo.Commit, 1)
	go func() {
		// History only refines the order, so a clone that cannot give it does without.
		recent, _ := r.Commits(ctx, maxCommits)
		commits <- recent
	}()
	q := newQuery(task)
	docs, err := scan(ctx, r, q)
	recent := <-commits
	if err != nil {
		return ranking{}, err
	}
	worth := q.rarities(len(docs), func(i int) []hit { return docs[i].hits })
	markMentions(q.mentions, docs)
	q.measureText(docs, worth)
	q.measurePaths(docs)
	q.measureKinds(docs)
	q.measureHistory(docs, recent)
	docs = slices.DeleteFunc(docs, func(d doc) bool { return !q.concerns(&d) })
	for i := range docs {
		docs[i].score = docs[i].signals.weigh(0, signalCount)
	}
	slices.SortFunc(docs, func(a, b doc) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.path, b.path)) })
	return ranking{q, worth, docs}, nil
}

// concerns tells a match from chance, which one pair of native characters is.
func (q *query) concerns(d *doc) bool {
	return d.named > 0 || d.signals[wordsInName] > 0 || d.signals[wordsInFolder] > 0 ||
		slices.ContainsFunc(d.hits, func(h hit) bool { return q.terms[h.term].kind != native || h.term != d.hits[0].term })
}

func (s *signals) weigh(from, to signal) float64 {
	total := 0.0
	for i := from; i < to; i++ {
		total += weights[i] * s[i]
	}
	return total
}

func (r ranking) describe(d *doc) File {
	round := func(x float64) float64 { return math.Round(x*1000) / 1000 }
	file := File{Path: d.path, Score: round(d.score), History: round(d.signals.weigh(changedLately, changedForSameWords+1))}
	if lines := r.focus(d, 1); len(lines) > 0 {
		file.Line = lines[0]
	}
	var ids []termID
	for _, h := range d.hits {
		if r.query.terms[h.term].kind != phrase && !slices.Contains(ids, h.term) {
			ids = append(ids, h.term)
		}
	}
	slices.SortStableFunc(ids, func(a, b termID) int { return cmp.Compare(r.worth[b], r.worth[a]) })
	for _, id := range ids[:min(len(ids), maxShownTerms)] {
		file.Terms = append(file.Terms, r.query.terms[id].text)
	}
	return file
}

// focus returns up to n lines, far apart, around which a file matters most: those
// that the task gives, then definitions of its identifiers, then dense passages.
func (r ranking) focus(d *doc, n int) []int {
	var lines []int
	isNew := func(line int) bool {
		return !slices.ContainsFunc(lines, func(taken int) bool { return max(line-taken, taken-line) < passageLines })
	}
	wanted := slices.Clone(d.namedLines)
	for _, h := range d.hits {
		if h.isDefined && r.query.terms[h.term].kind == identifier {
			wanted = append(wanted, int(h.line))
		}
	}
	for _, line := range wanted {
		if len(lines) < n && line <= d.lines && isNew(line) {
			lines = append(lines, line)
		}
	}
	for first := 0.0; len(lines) < n; {
		rest := slices.DeleteFunc(slices.Clone(d.hits), func(h hit) bool { return !isNew(int(h.line)) })
		passage, worth := densest(rest, r.worth, passageLines)
		if first = max(first, worth); passage == nil || worth < first/2 {
			break
		}
		line, _ := densest(passage, r.worth, 1)
		lines = append(lines, int(line[0].line))
	}
	return lines
}
