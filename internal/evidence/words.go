package evidence

import (
	"strings"
	"sync"
)

// stopWords say nothing about where a change belongs.
var stopWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`a about actually add added adding adds after again all allow already also always an and any are as at avoid
		be because been before being better both bug but by can cannot change changed changes chore close closes com could currently did do does doesn
		don each either else ensure even feat fix fixed fixes fixing for from get github had has have here how however http https if implement improve in
		instead into is isn issue it its just let like make makes may me might more most much must my need needs new no not now of on one only or other our
		out please pr properly refactor same see should since so some still such support sure than that the their them then there these they this those
		though to too up us use used uses using very want was way we were what when where whether which while who why will with without would www you your`) {
		words[word] = true
	}
	return words
})

// suffixes are tried in order. A stem is what is left, so that "retries" meets
// "retry" and "validation" meets "validate".
var suffixes = []string{
	"izations", "ization", "ications", "ication", "ations", "ation", "ators", "ator", "ating", "ated", "ates", "ate",
	"izing", "ized", "izes", "izer", "ize", "ments", "ment", "ions", "ion", "ings", "ing", "ying",
	"ies", "ied", "ers", "ors", "ed", "er", "or", "es", "ly", "s", "e", "y",
}

func stem(word string) string {
	for _, suffix := range suffixes {
		base, ok := strings.CutSuffix(word, suffix)
		if !ok || len(base) < minStem(suffix) || suffix == "s" && strings.HasSuffix(base, "s") {
			continue
		}
		if n := len(base); n > 3 && base[n-1] == base[n-2] && strings.IndexByte("bgmnprt", base[n-1]) >= 0 {
			return base[:n-1] // as in "logging"
		}
		if len(base) > 3 {
			return strings.TrimSuffix(base, "y")
		}
		return base
	}
	return word
}

// minStem keeps "note" from meeting "not" while "keys" meets "key".
func minStem(suffix string) int {
	switch suffix {
	case "s", "y", "ies", "ied", "ing", "ying", "ment", "ments":
		return 3
	}
	return 4
}

// forms lists the words that have a stem, so that no file's words need stemming.
func forms(base string) []string {
	all := []string{base}
	for _, start := range []string{base, base + base[len(base)-1:], base + "y"} {
		for _, suffix := range suffixes {
			if stem(start+suffix) == base {
				all = append(all, start+suffix)
			}
		}
	}
	return all
}

// The kinds of byte that words are made of.
const (
	other = iota
	lower
	upper
	digit
	joiner
)

var classOf = sync.OnceValue(func() *[256]uint8 {
	var classes [256]uint8
	for c := range 26 {
		classes['a'+c], classes['A'+c] = lower, upper
	}
	for c := range 10 {
		classes['0'+c] = digit
	}
	classes['_'] = joiner
	return &classes
})

// wordEnd returns the end of the word that starts at i. "parseHTTP2Frame" has
// the words parse, HTTP2 and Frame.
func wordEnd(classes *[256]uint8, s string, i int) int {
	start := i
	for i < len(s) && classes[s[i]] == upper {
		i++
	}
	if i-start > 1 && i+1 < len(s) && classes[s[i]] == lower && classes[s[i+1]] == lower {
		return i - 1
	}
	for i < len(s) && classes[s[i]] == lower {
		i++
	}
	for i < len(s) && classes[s[i]] == digit {
		i++
	}
	return i
}

// split returns the words of s, in small letters.
func split(s string) []string {
	var words []string
	for classes, i := classOf(), 0; i < len(s); {
		end := wordEnd(classes, s, i)
		if end > i {
			words = append(words, strings.ToLower(s[i:end]))
		}
		i = max(end, i+1)
	}
	return words
}

// hash takes no notice of letter case or underscores, so that maxRetries is max_retries.
func hash(s string) uint64 {
	var h uint64
	for i := range len(s) {
		if s[i] != '_' {
			h = (h ^ uint64(s[i]|0x20)) * 0x100000001b3
		}
	}
	return h
}
