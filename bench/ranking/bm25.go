package main

import (
	"cmp"
	"context"
	"math"
	"slices"

	"ralplan/internal/repo"
)

// bm25 is the baseline: Okapi BM25 with the usual constants over each text file's
// path and content, in small letters, with identifiers split into their words.
func bm25(ctx context.Context, r *repo.Repo, task string) ([]string, error) {
	const k1, b = 1.2, 0.75
	paths, err := r.Files()
	if err != nil {
		return nil, err
	}
	ids := map[string]int{}
	var query []int
	eachWord([]byte(task), func(word []byte) {
		if _, known := ids[string(word)]; !known {
			ids[string(word)] = len(ids)
		}
		query = append(query, ids[string(word)])
	})
	type document struct {
		path          string
		length, score float64
		counts        []float64
	}
	docs := make([]document, len(paths))
	err = r.Scan(ctx, paths, func(i int, data []byte) bool {
		d := document{path: paths[i], counts: make([]float64, len(ids))}
		count := func(word []byte) {
			d.length++
			if id, wanted := ids[string(word)]; wanted {
				d.counts[id]++
			}
		}
		eachWord([]byte(d.path), count)
		eachWord(data, count)
		docs[i] = d
		return true
	})
	docs = slices.DeleteFunc(docs, func(d document) bool { return d.path == "" })
	n, averageLength, holders := float64(len(docs)), 0.0, make([]float64, len(ids))
	for _, d := range docs {
		averageLength += d.length / n
		for id, count := range d.counts {
			holders[id] += min(count, 1)
		}
	}
	for i, d := range docs {
		for _, id := range query {
			rarity := math.Log(1 + (n-holders[id]+0.5)/(holders[id]+0.5))
			docs[i].score += rarity * d.counts[id] * (k1 + 1) / (d.counts[id] + k1*(1-b+b*d.length/averageLength))
		}
	}
	slices.SortStableFunc(docs, func(x, y document) int { return cmp.Compare(y.score, x.score) })
	ranked := make([]string, len(docs))
	for i, d := range docs {
		ranked[i] = d.path
	}
	return ranked, err
}

func eachWord(text []byte, visit func(word []byte)) {
	var word []byte
	flush := func() {
		if len(word) > 0 {
			visit(word)
			word = word[:0]
		}
	}
	for i, c := range text {
		switch {
		case isLower(c) || '0' <= c && c <= '9':
			word = append(word, c)
		case 'A' <= c && c <= 'Z':
			if i > 0 && isLower(text[i-1]) || i+1 < len(text) && isLower(text[i+1]) {
				flush()
			}
			word = append(word, c-'A'+'a')
		default:
			flush()
		}
	}
	flush()
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
