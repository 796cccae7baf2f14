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
	Unit                                                                        terms
	LooseUnit                                                                   terms `toml:"loose_unit"`
	Aside, Criteria, Verification, Tasks, Goal, Work                            terms
	Unsettled, Background, Outcome, Remark, Finished, Observe                   terms
	Depends, Order, Leads, Awaits, Awaited, Completed, Relies, Sooner, Particle terms
	Ordinal, Joiner                                                             terms
	Create, Add, Edit, Touch, Remove, Move, Use                                 terms
	Link, Inside, Place, Source, Negation                                       terms
	Failure, Trouble, Denial, Supposition, Condition, Reaction                  terms
	Later, Someday, Decide                                                      terms
	Wish, Wanting, Quality, Filler, Measure                                     terms
	Placeholder, Blank, Progress, Lookalike                                     terms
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
		if length := t.prefix(s[i:]); length > 0 && !inLookalike(s, i) {
			return i, i + length
		}
	}
	return -1, -1
}

// inLookalike reports whether a lookalike starts at i, or one character of a script without spaces before.
func inLookalike(s string, i int) bool {
	const wide = len("一")
	return words().Lookalike.prefix(s[i:]) > 0 || i >= wide && words().Lookalike.prefix(s[i-wide:]) > wide
}

func (t terms) in(s string) bool {
	start, _ := t.find(s)
	return start >= 0
}

func (t terms) is(s string) bool { return s != "" && t.prefix(s) == len(s) }

// count returns how many terms stand in s.
func (t terms) count(s string) int {
	total := 0
	for start, end := t.find(s); start >= 0; start, end = t.find(s) {
		total, s = total+1, s[end:]
	}
	return total
}

// ends reports whether a term is the last word of s.
func (t terms) ends(s string) bool {
	s = strings.TrimRightFunc(s, isSign)
	for i := max(0, len(s)-maxTerm); i < len(s); i++ {
		if (i == 0 || !isLatin(s[i]) || !isLatin(s[i-1])) && t.is(s[i:]) {
			return true
		}
	}
	return false
}

const maxTerm = 24 // bytes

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

// sentences splits text after each full stop and semicolon, but not at the dot in "a.go".
func sentences(text string) []string {
	var all []string
	start := 0
	for i, r := range text {
		if end := i + utf8.RuneLen(r); r == '。' || r == '；' || (r == '.' || r == ';') && strings.HasPrefix(text[end:], " ") {
			all, start = append(all, text[start:end]), end
		}
	}
	return append(all, text[start:])
}

// containsAny is how most lines are spared a regular expression.
func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
