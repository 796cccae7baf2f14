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
		// A Korean word starts after a space or a known word; elsewhere a match is chance.
		isInsideWord := i > 0 && unicode.Is(unicode.Hangul, runes[i-1]) && !strings.HasSuffix(out.String(), " ")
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

// isIdeographic leaves out hiragana, which mostly spells grammar.
func isIdeographic(r rune) bool {
	return r >= 0x3000 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hangul, unicode.Katakana))
}
