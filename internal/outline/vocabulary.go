package outline

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/unicode/norm"
)

//go:embed vocabulary.toml
var vocabularyFile []byte

// vocabulary is explained in vocabulary.toml.
type vocabulary struct {
	Unit                                             terms
	LooseUnit                                        terms `toml:"loose_unit"`
	Aside, Criteria, Verification, Tasks, Goal, Work terms
	Depends, Joiner                                  terms
	Create, Edit, Touch, Remove, Move, Use           terms
	Link, Inside, Negation, Failure, Handling        terms
	Wish, Quality, Filler, Measure                   terms
	Placeholder, Blank, Progress, Lookalike          terms
}

var words = sync.OnceValue(func() *vocabulary {
	var v vocabulary
	if err := toml.Unmarshal(vocabularyFile, &v); err != nil {
		panic(err)
	}
	return &v
})

// fold is the form in which text meets the vocabulary.
func fold(s string) string { return strings.ToLower(norm.NFKC.String(s)) }

// terms are words of one meaning, filed by their first byte, longest first.
type terms struct{ byFirst *[256][]string }

func (t *terms) UnmarshalText(list []byte) error {
	all := strings.Split(string(list), ",")
	for i := range all {
		all[i] = strings.TrimSpace(all[i])
	}
	slices.SortStableFunc(all, func(a, b string) int { return len(b) - len(a) })
	t.byFirst = new([256][]string)
	for _, term := range all {
		t.byFirst[term[0]] = append(t.byFirst[term[0]], term)
	}
	return nil
}

func isLatin(c byte) bool { return 'a' <= c && c <= 'z' }

// prefix returns the length of the term that opens s, or 0.
func (t terms) prefix(s string) int {
	if s == "" {
		return 0
	}
	for _, term := range t.byFirst[s[0]] {
		stem, anyEnding := strings.CutSuffix(term, "*")
		if !strings.HasPrefix(s, stem) {
			continue
		}
		end := len(stem)
		for isLatin(stem[0]) && end < len(s) && isLatin(s[end]) {
			end++
		}
		if anyEnding || end == len(stem) {
			return end
		}
	}
	return 0
}

// find returns where the first term stands in s, or -1.
func (t terms) find(s string) (start, end int) {
	for i := range len(s) {
		if t.byFirst[s[i]] == nil || i > 0 && isLatin(s[i]) && isLatin(s[i-1]) {
			continue
		}
		if length := t.prefix(s[i:]); length > 0 && words().Lookalike.prefix(s[i:]) == 0 {
			return i, i + length
		}
	}
	return -1, -1
}

func (t terms) in(s string) bool {
	start, _ := t.find(s)
	return start >= 0
}

func (t terms) is(s string) bool { return s != "" && t.prefix(s) == len(s) }

// strip returns s with a space for each term.
func (t terms) strip(s string) string {
	var b strings.Builder
	for start, end := t.find(s); start >= 0; start, end = t.find(s) {
		b.WriteString(s[:start] + " ")
		s = s[end:]
	}
	return b.String() + s
}

func isSign(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// weight counts the words of s, taking two characters of a script without spaces for one.
func weight(s string) int {
	total := 0
	for word := range strings.FieldsFuncSeq(s, isSign) {
		if count := utf8.RuneCountInString(word); count*2 < len(word) {
			total += (count + 1) / 2
		} else {
			total++
		}
	}
	return total
}
