package evidence

import (
	"math"

	"ralplan/internal/repo"
)

const (
	maxCommits = 1000
	// A commit that touches more files than this is a sweep, and tells nothing.
	maxCommitFiles = 30
	// lately is the age, in commits, at which a change counts half.
	lately = 30
)

// measureHistory favours the files where work goes on, and those that were
// changed under a subject like the task.
func (q *query) measureHistory(docs []doc, commits []repo.Commit) {
	byPath := make(map[string]*signals, len(docs))
	for i := range docs {
		byPath[docs[i].path] = &docs[i].signals
	}
	subjects := make([][]hit, len(commits))
	for i, commit := range commits {
		subjects[i], _ = q.match(commit.Subject, false)
	}
	worth := q.rarities(len(commits), func(i int) []hit { return subjects[i] })
	for age, commit := range commits {
		if len(commit.Paths) > maxCommitFiles {
			continue
		}
		share, likeness := 1/math.Sqrt(float64(len(commit.Paths))), sum(subjects[age], worth)
		for _, path := range commit.Paths {
			if s := byPath[path]; s != nil {
				s[changedLately] += share * lately / float64(lately+age)
				s[changedForSameWords] += share * likeness * likeness
			}
		}
	}
	for _, s := range byPath {
		s[changedLately] = math.Log1p(4 * s[changedLately])
		s[changedForSameWords] = math.Sqrt(s[changedForSameWords])
	}
	normalize(docs, changedLately, changedForSameWords)
}
