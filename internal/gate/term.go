package gate

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// term is one entry of a vocabulary.
type term struct {
	text    string
	kind    kind
	initial bool // ^: only at the start of a word
	final   bool // $: only at the end of a word, and with no English ending
	stem    bool // *: with any ending
	silentE bool // text has lost the e that "ing" drops

	previous int32 // in its lexicon, the term before it with the same indexKey
}

func parseTerm(entry string, k kind) term {
	t := term{kind: k}
	entry, t.initial = strings.CutPrefix(entry, "^")
	entry, t.final = strings.CutSuffix(entry, "$")
	t.text, t.stem = strings.CutSuffix(entry, "*")
	if len(t.text) < 3 {
		t.final = t.final || isLetter(t.text[0])
	} else if !t.final && !t.stem && !strings.HasSuffix(t.text, "ee") { // "feed" is no form of "fee"
		t.text, t.silentE = strings.CutSuffix(t.text, "e")
	}
	return t
}

// match returns where the term ends if it starts at the given offset, and else
// zero. A space in a term stands for a space, a hyphen, an underscore or nothing.
func (t *term) match(s, folded string, at int) int {
	end := at
	for i := range len(t.text) {
		switch {
		case end == len(s):
			return 0
		case folded[end] == t.text[i], t.text[i] == ' ' && (s[end] == '-' || s[end] == '_'):
			end++
		case t.text[i] != ' ':
			return 0
		}
	}
	if previous, _ := utf8.DecodeLastRuneInString(s[:at]); t.initial && unicode.IsLetter(previous) {
		return 0
	}
	if isDigit(s[at]) && at > 0 && isDigit(s[at-1]) {
		return 0
	}
	if isDigit(s[end-1]) {
		if end < len(s) && isDigit(s[end]) {
			return 0
		}
		return end
	}
	if isLetter(s[end-1]) {
		last := wordEnd(s, at, end)
		if !t.allows(folded[end:last]) {
			return 0
		}
		return last
	}
	if next, _ := utf8.DecodeRuneInString(s[end:]); t.final && unicode.IsLetter(next) {
		return 0
	}
	return end
}

// allows reports whether the term with this ending is still the same word.
func (t *term) allows(ending string) bool {
	switch {
	case t.stem:
		return true
	case t.final:
		return ending == ""
	case t.silentE:
		return ending == "e" || ending == "es" || ending == "ed" || ending == "ing"
	}
	if len(ending) > 2 && ending[0] == t.text[len(t.text)-1] {
		ending = ending[1:]
	}
	return ending == "" || ending == "s" || ending == "es" || ending == "ed" || ending == "ing"
}

// wordEnd returns the end of the ASCII word that began at start and has reached
// at. A hump ends a word, so that chargeCard is two.
func wordEnd(s string, start, at int) int {
	for at < len(s) && isLetter(s[at]) && (at == start || !isHump(s, at)) {
		at++
	}
	return at
}

func isHump(s string, at int) bool { return isUpper(s[at]) && isLower(s[at-1]) }
func isUpper(c byte) bool          { return c >= 'A' && c <= 'Z' }
func isLower(c byte) bool          { return c >= 'a' && c <= 'z' }
func isLetter(c byte) bool         { return isUpper(c) || isLower(c) }
func isDigit(c byte) bool          { return c >= '0' && c <= '9' }
