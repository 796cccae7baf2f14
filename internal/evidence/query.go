package evidence

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ralplan/internal/text"

	"golang.org/x/text/width"
)

const (
	maxTaskSize = 64 << 10
	maxTerms    = 512
	// Past maxPhrases terms, the room is kept for the words of a long task.
	maxPhrases = 200
	// laterWeight is the weight of what follows the task's first line.
	laterWeight = 0.5
)

type (
	termKind uint8
	termID   uint16
)

const (
	word       termKind = iota // a stem
	phrase                     // two words in a row
	identifier                 // a whole name of several words
	native                     // two characters of Korean, Japanese or Chinese
)

type term struct {
	kind   termKind
	text   string
	weight float64
}

// query is a task, ready to be looked for.
type query struct {
	terms       []term
	words       map[uint64]termID
	identifiers map[uint64]termID
	phrases     map[[2]termID]termID
	natives     map[[2]rune]termID
	// likely spares nearly every word of a file the look-up in words.
	likely   [1 << 13]bool
	mentions []mention
}

var (
	tokenPattern = text.Pattern(`\w+(?:-\w+)*`)
	urlPattern   = text.Pattern(`https?://[!-~]+`)
)

func newQuery(task string) *query {
	task = width.Fold.String(strings.TrimSpace(task[:min(len(task), maxTaskSize)]))
	q := &query{
		words: map[uint64]termID{}, identifiers: map[uint64]termID{}, phrases: map[[2]termID]termID{}, natives: map[[2]rune]termID{},
		mentions: mentions(task),
	}
	first, later, _ := strings.Cut(urlPattern().ReplaceAllString(task, " "), "\n")
	q.addText(first, 1)
	q.addText(later, laterWeight)
	return q
}

func (q *query) addText(text string, weight float64) {
	previous, hasPrevious := termID(0), false
	for _, token := range tokenPattern().FindAllString(translate(text), -1) {
		words := split(token)
		if len(words) > 1 {
			add(q, q.identifiers, hash(strings.Join(words, "")), term{identifier, token, weight})
		}
		for _, w := range words {
			if len(w) < 2 || stopWords()[w] && len(words) == 1 {
				continue
			}
			id, ok := q.addWord(w, weight)
			if ok && hasPrevious && id != previous && len(q.terms) < maxPhrases {
				add(q, q.phrases, [2]termID{previous, id}, term{phrase, q.terms[previous].text + " " + w, weight})
			}
			previous, hasPrevious = id, ok
		}
	}
	for i, r := range text {
		if next, _ := utf8.DecodeRuneInString(text[min(i+len(string(r)), len(text)):]); isIdeographic(r) && isIdeographic(next) {
			add(q, q.natives, [2]rune{r, next}, term{native, string(r) + string(next), weight})
		}
	}
}

func (q *query) addWord(w string, weight float64) (termID, bool) {
	base := stem(w)
	id, ok := add(q, q.words, hash(base), term{word, w, weight})
	if ok {
		for _, form := range append(forms(base), w) {
			q.words[hash(form)], q.likely[sketch(form)] = id, true
		}
	}
	return id, ok
}

// add registers a term. One that is repeated gains a little weight.
func add[K comparable](q *query, ids map[K]termID, key K, t term) (termID, bool) {
	if id, ok := ids[key]; ok {
		q.terms[id].weight = min(q.terms[id].weight+t.weight/3, 1.5)
		return id, true
	}
	if len(q.terms) == maxTerms {
		return 0, false
	}
	ids[key], q.terms = termID(len(q.terms)), append(q.terms, t)
	return ids[key], true
}

// sketch sums up a word of two letters or more by its start, end and length.
func sketch(w string) uint {
	return (uint(w[0]&31)<<8 ^ uint(w[1]&31)<<5 ^ uint(w[len(w)-1]&31)*37 ^ uint(len(w))*613) % (1 << 13)
}

func (q *query) has(words ...string) bool {
	return slices.ContainsFunc(words, func(w string) bool {
		_, ok := q.words[hash(w)]
		return ok
	})
}
