package evidence

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

//go:embed glossary.txt
var glossaryText string

const longestEntry = 10 // in characters

// glossary gives the English for Korean, Japanese and Chinese words, since code
// is mostly named in English whatever its authors speak.
var glossary = sync.OnceValue(func() map[string]string {
	entries := map[string]string{}
	for line := range strings.Lines(glossaryText) {
		english, natives, _ := strings.Cut(line, ":")
		for word := range strings.FieldsSeq(natives) {
			entries[word] += " " + english + " "
		}
	}
	return entries
})

// translate replaces the words that the glossary knows, the longest first.
func translate(text string) string {
	var out strings.Builder
	runes := []rune(norm.NFC.String(text))
	for i := 0; i < len(runes); {
		english, n := string(runes[i]), 1
		// As in 블로그 and サポート, a match in the middle of a word is chance.
		isInsideWord := i > 0 && !strings.HasSuffix(out.String(), " ") && continues(runes[i-1], runes[i])
		for size := min(longestEntry, len(runes)-i); size > 0 && runes[i] >= utf8.RuneSelf && !isInsideWord; size-- {
			if entry, ok := glossary()[string(runes[i:i+size])]; ok {
				english, n = entry, size
				break
			}
		}
		out.WriteString(english)
		i += n
	}
	return out.String()
}

func continues(before, now rune) bool {
	isKatakana := func(r rune) bool { return r == 'ー' || unicode.Is(unicode.Katakana, r) }
	return unicode.Is(unicode.Hangul, before) || isKatakana(before) && isKatakana(now)
}

// isIdeographic leaves out hiragana, which mostly spells grammar.
func isIdeographic(r rune) bool {
	return r >= 0x3000 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hangul, unicode.Katakana))
}
