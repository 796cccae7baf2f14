package gate

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// longestQuotation bounds the search for a closing mark, in bytes.
const longestQuotation = 240

// literals finds what needs no vocabulary: quotations, code, paths and numbers.
func literals(s string) []hit {
	var hits []hit
	for at := 0; at < len(s); {
		h := literalAt(s, at)
		if h.kind != 0 {
			hits = append(hits, h)
		}
		at = h.end
	}
	return hits
}

// literalAt always advances; the hit has no kind where there is no literal.
func literalAt(s string, at int) hit {
	if block, fenced := strings.CutPrefix(s[at:], "```"); fenced {
		_, rest, _ := strings.Cut(block, "```")
		return hit{code, at, len(s) - len(rest)}
	}
	if h, ok := quotationAt(s, at); ok {
		return h
	}
	end := at
	for end < len(s) && isTokenByte(s[end]) {
		end++
	}
	token := strings.TrimRight(s[at:end], ".:")
	switch {
	case end == at:
		_, size := utf8.DecodeRuneInString(s[at:])
		return hit{end: at + size}
	case token == "" || isListMarker(s, at, len(token)):
		return hit{end: end}
	case strings.HasPrefix(s[end:], "()"):
		return hit{code, at, end + 2}
	}
	if plan := planPathEnd(s, at, token); plan > 0 {
		return hit{planFile | code, at, plan}
	}
	k := classify(token)
	if k == 0 && isLower(token[0]) && touchesOtherScript(s, at, end) {
		k = part // among Korean, Japanese or Chinese, a package, a command or the like
	}
	return hit{k, at, at + len(token)}
}

// touchesOtherScript reports whether s[start:end] stands next to, or one space
// from, a letter that is not Latin.
func touchesOtherScript(s string, start, end int) bool {
	previous, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(s[:start], " "))
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(s[end:], " "))
	return unicode.Is(unicode.Lo, previous) || unicode.Is(unicode.Lo, next)
}

func closingQuote(opening rune) string {
	switch opening {
	case '"', '\'', '`':
		return string(opening)
	case '“':
		return "”"
	case '‘':
		return "’"
	case '「':
		return "」"
	case '『':
		return "』"
	}
	return ""
}

func quotationAt(s string, at int) (hit, bool) {
	opening, size := utf8.DecodeRuneInString(s[at:])
	closing := closingQuote(opening)
	if closing == "" || opening == '\'' && at > 0 && isLetter(s[at-1]) {
		return hit{}, false
	}
	inner, _, closed := strings.Cut(s[at+size:min(len(s), at+longestQuotation)], closing)
	end := at + size + len(inner) + len(closing)
	switch {
	case !closed || strings.Contains(inner, "\n") || opening == '\'' && end < len(s) && isLetter(s[end]):
		return hit{}, false
	case isPlanPath(inner):
		return hit{planFile | code, at, end}, true
	case opening == '`':
		return hit{code, at, end}, true
	}
	return hit{quotation, at, end}, true
}

func isTokenByte(c byte) bool {
	return isLetter(c) || isDigit(c) || strings.IndexByte(`_./\-#@$:=%`, c) >= 0
}

// isListMarker recognises the "1." and "2)" that number a list.
func isListMarker(s string, at, length int) bool {
	rest := s[at+length:]
	return length <= 2 && isDigit(s[at]) && (at == 0 || s[at-1] == '\n' || s[at-1] == ' ' && s[max(at-2, 0)] == ' ') &&
		(strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, ")") || strings.HasPrefix(rest, "、"))
}

// planPathEnd returns where the path of a plan that starts with token ends, or
// zero. A plan's name may be in any script, and so go on past the token.
func planPathEnd(s string, at int, token string) int {
	if isPlanPath(token) {
		return at + len(token)
	}
	if !strings.Contains(token, "plans") {
		return 0
	}
	stem, _, found := strings.Cut(s[at:min(len(s), at+longestQuotation)], ".md")
	if !found || !isPlanPath(stem+".md") {
		return 0
	}
	return at + len(stem+".md")
}

func isPlanPath(path string) bool {
	stem, markdown := strings.CutSuffix(strings.ToLower(path), ".md")
	if !markdown || strings.ContainsAny(stem, " \n") {
		return false
	}
	for word := range strings.FieldsFuncSeq(stem, func(r rune) bool { return strings.ContainsRune(`/\-_.@`, r) }) {
		if word == "plan" || word == "plans" {
			return true
		}
	}
	return false
}

// classify tells names in code and values from the words of a sentence.
func classify(token string) kind {
	var letters, digits, humps, hex int
	for i := range len(token) {
		c := token[i]
		switch {
		case isDigit(c):
			digits++
		case isLetter(c):
			letters++
		}
		if isDigit(c) || c >= 'a' && c <= 'f' {
			hex++
		}
		if i > 0 && isHump(token, i) {
			humps++
		}
	}
	bare := strings.TrimLeft(token, "v$-")
	switch {
	case letters+digits == 0:
		return 0
	case token[0] == '#' && letters == 0 && digits < 6:
		return reference
	case hex == len(token) && hex >= 7 && letters > 0 && digits > 0:
		return reference
	case token[0] == '#' || bare != "" && isDigit(bare[0]):
		return number
	case strings.Contains(token, "="):
		return code | number
	case isPath(token), humps > 0, strings.ContainsAny(token, "_@"), token[0] == '-' && letters > 0, letters > 1 && digits > 0:
		return code
	}
	return 0
}

// isPath takes a.go, .env, /v1 and src/api, but not e.g or UI/UX.
func isPath(token string) bool {
	dot := strings.LastIndexByte(token, '.')
	return dot >= 0 && len(token) > 3 && dot < len(token)-1 && isLetter(token[dot+1]) ||
		strings.Contains(token, "/") && !isUpper(token[0])
}
