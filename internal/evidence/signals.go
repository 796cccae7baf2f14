package evidence

import (
	"math"
	"path"
	"strings"

	"ralplan/internal/repo"
)

type signal int

// The signals that a file matters. Most run from 0 to 1, the best file's value.
const (
	wordsInText signal = iota
	identifiersUsed
	identifiersDefined
	wordsDefined
	bestPassage
	bestLine
	itsTestMatches
	wordsInName
	nameCovered
	wordsInFolder
	namedInTask
	changedLately
	changedForSameWords
	notCode
	notCodeAsked
	test
	testAsked
	peripheral
	foreign
	signalCount
)

type signals [signalCount]float64

// passageLines is the size of a passage: about a function.
const passageLines = 20

// rarities weighs each term by how few of the texts hold it.
func (q *query) rarities(count int, hitsOf func(i int) []hit) []float64 {
	holders := make([]float64, len(q.terms))
	for i := range count {
		var seen [maxTerms]bool
		for _, h := range hitsOf(i) {
			if !seen[h.term] {
				seen[h.term] = true
				holders[h.term]++
			}
		}
	}
	for id, n := range holders {
		holders[id] = q.terms[id].weight * math.Log(1+(float64(count)-n+0.5)/(n+0.5))
	}
	return holders
}

// sum adds up the worth of the different terms among hits.
func sum(hits []hit, worth []float64) float64 {
	var seen [maxTerms]bool
	total := 0.0
	for _, h := range hits {
		if !seen[h.term] {
			seen[h.term] = true
			total += worth[h.term]
		}
	}
	return total
}

// measureText is BM25, apart for each kind of term and for definitions.
func (q *query) measureText(docs []doc, worth []float64) {
	const saturation, lengthEffect = 1.5, 0.6
	averageSize := 0.0
	for i := range docs {
		averageSize += float64(min(docs[i].size, maxScanned)) / float64(len(docs))
	}
	for i := range docs {
		d := &docs[i]
		var counts, defined [maxTerms]float64
		for _, h := range d.hits {
			counts[h.term]++
			if h.isDefined {
				defined[h.term]++
			}
		}
		half := saturation * (1 - lengthEffect + lengthEffect*float64(min(d.size, maxScanned))/averageSize)
		for id, t := range q.terms {
			if t.kind == phrase {
				continue // it counts in passages alone
			}
			inText, inDefinitions := wordsInText, wordsDefined
			if t.kind == identifier {
				inText, inDefinitions = identifiersUsed, identifiersDefined
			}
			d.signals[inText] += worth[id] * counts[id] / (counts[id] + half)
			d.signals[inDefinitions] += worth[id] * defined[id] / (defined[id] + 1)
		}
		_, d.signals[bestPassage] = densest(d.hits, worth, passageLines)
		_, d.signals[bestLine] = densest(d.hits, worth, 1)
	}
	normalize(docs, wordsInText, identifiersUsed, identifiersDefined, wordsDefined, bestPassage, bestLine)
}

// densest finds the span of lines whose different terms are worth most.
func densest(hits []hit, worth []float64, span int32) (passage []hit, best float64) {
	var counts [maxTerms]int32
	total, first := 0.0, 0
	for last, h := range hits {
		if counts[h.term]++; counts[h.term] == 1 {
			total += worth[h.term]
		}
		for ; hits[first].line <= h.line-span; first++ {
			if counts[hits[first].term]--; counts[hits[first].term] == 0 {
				total -= worth[hits[first].term]
			}
		}
		if total > best+1e-9 {
			passage, best = hits[first:last+1], total
		}
	}
	return passage, best
}

func (q *query) measurePaths(docs []doc) {
	names, folders := make([][]hit, len(docs)), make([][]hit, len(docs))
	for i := range docs {
		names[i], _ = q.match(ownName(docs[i].path), false)
		folders[i], _ = q.match(path.Dir(docs[i].path), false)
	}
	nameWorth := q.rarities(len(docs), func(i int) []hit { return names[i] })
	folderWorth := q.rarities(len(docs), func(i int) []hit { return folders[i] })
	for i := range docs {
		s := &docs[i].signals
		s[wordsInName], s[wordsInFolder], s[namedInTask] = sum(names[i], nameWorth), sum(folders[i], folderWorth), docs[i].named
		for _, h := range names[i] {
			if t := q.terms[h.term]; t.kind == word {
				s[nameCovered] += min(t.weight, 1) / float64(len(split(ownName(docs[i].path))))
			}
		}
	}
	normalize(docs, wordsInName, wordsInFolder)
}

// ownName is a file's stem, or its folder's name where the stem is only a convention.
func ownName(name string) string {
	switch stem := subjectOf(name); stem {
	case "index", "mod", "lib", "__init__":
		return path.Base(strings.TrimSuffix(path.Dir(name), "/src"))
	default:
		return stem
	}
}

func (q *query) measureKinds(docs []doc) {
	bestTest := map[string]float64{}
	for i := range docs {
		if d := &docs[i]; d.isTest {
			bestTest[subjectOf(d.path)] = max(bestTest[subjectOf(d.path)], d.signals[wordsInText])
		}
	}
	asksForTests := q.has("test", "spec", "flaky")
	asksForText := q.has("docs", "documentation", "readme", "changelog", "ci", "docker", "yaml", "helm")
	for i := range docs {
		d := &docs[i]
		d.signals[notCode], d.signals[foreign] = oneIf(!d.isCode), oneIf(d.isGenerated || hasFolder(d.path, "vendor", "third_party"))
		d.signals[notCodeAsked] = oneIf(!d.isCode && asksForText)
		d.signals[test], d.signals[testAsked] = oneIf(d.isTest), oneIf(d.isTest && asksForTests)
		if !d.isTest {
			d.signals[itsTestMatches], d.signals[peripheral] = bestTest[stemOf(d.path)], oneIf(repo.IsPeripheral(d.path))
		}
	}
}

func normalize(docs []doc, which ...signal) {
	for _, s := range which {
		best := 1e-9
		for i := range docs {
			best = max(best, docs[i].signals[s])
		}
		for i := range docs {
			docs[i].signals[s] /= best
		}
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
