package check

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"ralplan/internal/text"
)

// identifiers yields the names in code that are long enough to be worth a near match.
func identifiers(code string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(code, func(r rune) bool { return r >= 0x80 || !isWordByte(byte(r)) }) {
			if len(word) >= 3 && len(word) <= 80 && !yield(word) {
				return
			}
		}
	}
}

// nearestName returns the candidate that name misspells, or that has one word
// more or less, as get_api_client has for get_client.
func nearestName(name string, candidates []string) (string, bool) {
	if len(name) < 3 {
		return "", false
	}
	parts := wordsOf(name)
	var alike []string
	wordApart := ""
	for _, candidate := range candidates {
		// Comparing the ends first spares nearly all the work.
		if candidate == "" || candidate[0]|0x20 != name[0]|0x20 && candidate[len(candidate)-1] != name[len(name)-1] {
			continue
		}
		if max(len(candidate)-len(name), len(name)-len(candidate)) <= 2 {
			alike = append(alike, candidate)
		}
		if wordApart == "" && len(parts) > 1 && strings.Contains(strings.ToLower(candidate), parts[len(parts)-1]) {
			if other := wordsOf(candidate); oneMore(parts, other) || len(other) > 1 && oneMore(other, parts) {
				wordApart = candidate
			}
		}
	}
	if wordApart != "" {
		return wordApart, true
	}
	if near, ok := text.Nearest(name, alike); ok && len(name) > 4 || strings.EqualFold(near, name) {
		return near, true
	}
	return "", false
}

// wordsOf splits snake_case, kebab-case and camelCase.
func wordsOf(name string) []string {
	var b strings.Builder
	lower := false
	for _, r := range name {
		if unicode.IsUpper(r) && lower {
			b.WriteByte('_')
		}
		lower = unicode.IsLower(r)
		b.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(b.String(), func(r rune) bool { return r == '_' || r == '-' || r == '.' })
}

// oneMore reports whether long is short with one word put in.
func oneMore(short, long []string) bool {
	if len(long) != len(short)+1 {
		return false
	}
	same := 0
	for same < len(short) && short[same] == long[same] {
		same++
	}
	return slices.Equal(short[same:], long[same+1:])
}
