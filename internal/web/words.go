package web

import (
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// part is a run of words in a passage that has changed.
type part struct {
	Text string `json:"text"`
	// Mark is "del" or "ins", and empty for what stayed.
	Mark string `json:"mark,omitempty"`
}

// bridged is how many unchanged tokens between two changes are taken into them.
// A phrase that is replaced whole reads better than every other word of it.
const bridged = 3

func compareWords(before, after string) []part {
	old, now := tokens(before), tokens(after)
	var edits []lcs.Diff
	for _, d := range lcs.DiffLines(old, now) {
		if last := len(edits) - 1; last >= 0 && d.Start-edits[last].End <= bridged {
			edits[last].End, edits[last].ReplEnd = d.End, d.ReplEnd
		} else {
			edits = append(edits, d)
		}
	}
	var parts []part
	add := func(mark string, words []string) {
		if len(words) > 0 {
			parts = append(parts, part{strings.Join(words, ""), mark})
		}
	}
	done := 0
	for i, d := range edits {
		limit := len(old)
		if i+1 < len(edits) {
			limit = edits[i+1].Start
		}
		d = slide(d, now, d.Start-done, limit-d.End)
		add("", old[done:d.Start])
		add("del", old[d.Start:d.End])
		add("ins", now[d.ReplStart:d.ReplEnd])
		done = d.End
	}
	add("", old[done:])
	return parts
}

// slide moves an insertion through equal tokens, at most left and right of them,
// so that it starts at a word: "B. " in "A. B. C" reads better than ". B".
func slide(d lcs.Diff, now []string, left, right int) lcs.Diff {
	if d.Start != d.End {
		return d
	}
	first, last := 0, 0
	for -first < left && now[d.ReplStart+first-1] == now[d.ReplEnd+first-1] {
		first--
	}
	for last < right && now[d.ReplStart+last] == now[d.ReplEnd+last] {
		last++
	}
	for by := last; by >= first; by-- {
		if start := d.ReplStart + by; start == 0 || now[start-1] == " " {
			return lcs.Diff{Start: d.Start + by, End: d.End + by, ReplStart: start, ReplEnd: d.ReplEnd + by}
		}
	}
	return d
}

// tokens splits text into words, and into single characters where words have no spaces between them.
func tokens(s string) []string {
	var all []string
	start, inWord := 0, false
	for i, r := range s {
		wordy := (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
		if i > 0 && (!wordy || !inWord) {
			all, start = append(all, s[start:i]), i
		}
		inWord = wordy
	}
	if start < len(s) {
		all = append(all, s[start:])
	}
	return all
}
