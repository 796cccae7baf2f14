package text

import "strings"

// Nearest returns the candidate that word most likely misspells, if any is
// within a third of its length in edits. The first wins a tie.
func Nearest(word string, candidates []string) (nearest string, ok bool) {
	target := []rune(strings.ToLower(word))
	best := max(len(target)/3, 2) + 1
	for _, candidate := range candidates {
		other := []rune(strings.ToLower(candidate))
		if max(len(other)-len(target), len(target)-len(other)) >= best {
			continue
		}
		if edits := distance(target, other); edits < best {
			nearest, best, ok = candidate, edits, true
		}
	}
	return nearest, ok
}

// distance is the Levenshtein distance.
func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
