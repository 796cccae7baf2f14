package gate

import (
	"embed"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

//go:embed words/*.txt
var words embed.FS

var english, korean, japanese, chinese = lazily("en"), lazily("ko"), lazily("ja"), lazily("zh")

// lexicon is the vocabulary of one language.
type lexicon struct {
	terms    []term         // from 1 on; one block, since every hook with a command builds it
	last     map[rune]int32 // by indexKey, the end of a chain of terms
	variants map[rune]rune  // other forms of a character, of the same length in bytes
}

func lazily(language string) func() *lexicon {
	return sync.OnceValue(func() *lexicon {
		source, err := words.ReadFile("words/" + language + ".txt")
		if err != nil {
			panic(err)
		}
		return parseLexicon(string(source))
	})
}

// parseLexicon reads the format that words/en.txt describes. The files are part
// of the program, so a mistake in one is a panic.
func parseLexicon(source string) *lexicon {
	l := &lexicon{
		terms:    make([]term, 1, 1+strings.Count(source, ",")+strings.Count(source, "\n")),
		last:     make(map[rune]int32, 1024),
		variants: map[rune]rune{},
	}
	kinds := sections()
	var heading string
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			heading = strings.Trim(line, "[]")
		case heading == "variants":
			for pair := range strings.FieldsSeq(line) {
				forms := []rune(pair)
				l.variants[forms[0]] = forms[1]
			}
		case kinds[heading] == 0:
			panic("gate: unknown section " + heading)
		default:
			k := kinds[heading]
			for entry := range strings.SplitSeq(line, ",") {
				t := parseTerm(strings.TrimPrefix(entry, " "), k)
				key := indexKey(t.text)
				t.previous, l.last[key] = l.last[key], int32(len(l.terms))
				l.terms = append(l.terms, t)
			}
		}
	}
	return l
}

// indexKey is the first character of s, or the first two if they are ASCII.
func indexKey(s string) rune {
	first, size := utf8.DecodeRuneInString(s)
	if size == 1 && len(s) > 1 {
		return -(rune(s[0])<<8 | rune(s[1]))
	}
	return first
}

// lexiconsFor picks vocabularies by script. English is always among them, since
// developers mix it into every language. Han with next to no kana may be
// Chinese or terse Japanese.
func lexiconsFor(s string) []*lexicon {
	var hangul, kana, han int
	for _, r := range s {
		switch {
		case r < utf8.RuneSelf:
		case unicode.Is(unicode.Hangul, r):
			hangul++
		case unicode.Is(unicode.Han, r):
			han++
		case unicode.In(r, unicode.Hiragana, unicode.Katakana):
			kana++
		}
	}
	lexicons := []*lexicon{english()}
	if hangul > 0 {
		lexicons = append(lexicons, korean())
	}
	if kana+han > 0 {
		lexicons = append(lexicons, japanese())
	}
	if han > 4*kana {
		lexicons = append(lexicons, chinese())
	}
	return lexicons
}

// scan finds the terms of the wanted kinds, from left to right. Where several
// start at one place, the longest wins.
func (l *lexicon) scan(s string, wanted kind) []hit {
	folded := strings.Map(l.fold, s)
	var hits []hit
	for at := 0; at < len(s); {
		best := hit{start: at, end: at}
		for i := l.last[indexKey(folded[at:])]; i > 0; i = l.terms[i].previous {
			t := &l.terms[i]
			if !t.kind.has(wanted) {
				continue
			}
			switch end := t.match(s, folded, at); {
			case end > best.end:
				best.kind, best.end = t.kind, end
			case end == best.end && end > at:
				best.kind |= t.kind
			}
		}
		if best.kind != 0 {
			hits = append(hits, best)
		}
		_, size := utf8.DecodeRuneInString(s[at:])
		at = max(best.end, wordEnd(s, at, at), at+size)
	}
	return hits
}

// fold never changes a character's length, so that offsets hold for both forms.
func (l *lexicon) fold(r rune) rune {
	if r >= 'A' && r <= 'Z' {
		return r + 'a' - 'A'
	}
	if r >= utf8.RuneSelf {
		if usual, ok := l.variants[r]; ok {
			return usual
		}
	}
	return r
}
