package outline

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"ralplan/internal/markdown"
	"ralplan/internal/text"
)

// numbering is how a heading or an item is numbered. With no id, it is not.
type numbering struct {
	unit  string // "phase" in "Phase 2"; "" for a bare number
	loose bool   // that word also numbers things that are not tasks
	id    string
	name  string // unit and number as written
	title string
}

var (
	// A number such as 2, 1.3, 3-1, 4A, B, B2, IV or 三.
	taskNumber    = text.Pattern(`^(?:\d{1,4}(?:[.-]\d{1,3})*[a-z]?\b|[ivx]{2,4}\b|[a-z](?:[.-]?\d{1,3})*\b|[一二三四五六七八九十零]{1,3})`)
	sectionNumber = text.Pattern(`^(?:(\d{1,3}(?:[.-]\d{1,3})*[a-z]?)(?:[.):、\]】]|\s)|([a-z]\d{0,2})[.):]\s|([一二三四五六七八九十]{1,3})[、.)]|([①-⑳]))\s*`)
	// What people type for a list, and markdown does not take for one.
	typedMarker = text.Pattern(`^(?:[(（]?(?:[0-9０-９]{1,2}|[一二三四五六七八九十]{1,3})[、)）．]|\d{1,2}\.[^\d\s]|[①-⑳]|[a-h][.)] )`)
)

// maxTitle is as much of a line as makes a title.
const maxTitle = 400 // bytes

func numberingOf(text string) numbering {
	text, _ = markdown.CutCheckbox(strings.ToValidUTF8(text[:min(len(text), maxTitle)], ""))
	text = norm.NFC.String(text)
	// Numbers are read in their plain width; the title keeps its own characters.
	plain := strings.Map(plainWidth, text)
	n := plainNumbering(plain)
	if written := []rune(text); plain != text {
		n.title = string(written[len(written)-utf8.RuneCountInString(n.title):])
	}
	n.title = tidyTitle(n.title)
	return n
}

func plainWidth(r rune) rune {
	if unicode.Is(unicode.Zs, r) {
		return ' '
	}
	return cmp.Or(width.LookupRune(r).Folded(), r)
}

// plainNumbering leaves as the title all that follows the number.
func plainNumbering(text string) numbering {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return r != '`' && isSign(r) && !unicode.IsNumber(r) })
	lower := lowerASCII(text)
	if n, ok := unitNumbering(text, lower); ok {
		return n
	}
	match := sectionNumber().FindStringSubmatch(lower)
	if match == nil {
		return numbering{title: text}
	}
	rest := len(match[0])
	if n, ok := unitNumbering(text[rest:], lower[rest:]); ok {
		return n
	}
	id := canonicalID(match[1] + match[2] + match[3] + fold(match[4]))
	return numbering{id: id, name: "Task " + id, title: text[rest:]}
}

// unitNumbering reads "Phase 2", "T001", "2단계" and "第二步".
func unitNumbering(text, lower string) (numbering, bool) {
	unitAt := func(at int) (int, bool) {
		if length := words().Unit.prefix(lower[at:]); length > 0 {
			return length, false
		}
		return words().LooseUnit.prefix(lower[at:]), true
	}
	var n numbering
	var end int
	if length, loose := unitAt(0); length > 0 {
		rest := strings.TrimLeft(lower[length:], " #-_")
		number := taskNumber().FindString(rest)
		abbreviated := length <= 2 && loose
		// "Step a user takes" and "T-shirt" number nothing.
		if number == "" || isLatin(number[0]) && (abbreviated || len(number) == 1 && !endsNumber(text[len(text)-len(rest):])) {
			return n, false
		}
		end = len(lower) - len(rest) + len(number)
		n = numbering{unit: lower[:length], loose: loose, id: canonicalID(number)}
		if abbreviated {
			n.id = strings.ToUpper(n.unit) + n.id
		}
	} else {
		rest := strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(lower, "第"), "제"), " ")
		number := taskNumber().FindString(rest)
		at := len(lower) - len(rest) + len(number)
		if len(rest) < len(lower) && strings.HasPrefix(lower[at:], " ") {
			at++
		}
		if length, loose = unitAt(at); number == "" || length == 0 || isLatin(lower[at]) {
			return n, false
		}
		end = at + length
		n = numbering{unit: lower[at:end], loose: loose, id: canonicalID(number)}
	}
	n.name, n.title = text[:end], text[end:]
	return n, true
}

// endsNumber reports whether the letter that opens s is a capital, or followed by a sign.
func endsNumber(s string) bool {
	rest := strings.TrimLeft(s[1:], " ")
	return !isLatin(s[0]) || rest == "" || !isLatin(rest[0]|0x20)
}

func canonicalID(number string) string {
	const digits = "零一二三四五六七八九"
	if number[0] < 0x80 {
		return strings.ToUpper(number)
	}
	value := func(s string, otherwise int) int {
		if at := strings.Index(digits, s); s != "" && at >= 0 {
			return at / len("一")
		}
		return otherwise
	}
	if tens, ones, found := strings.Cut(number, "十"); found {
		return strconv.Itoa(10*value(tens, 1) + value(ones, 0))
	}
	return strconv.Itoa(value(number, 0))
}

func tidyTitle(s string) string {
	return strings.TrimSpace(strings.TrimLeft(strings.ReplaceAll(s, "**", ""), " \u00a0\u3000:：.．)）]】、—–-·"))
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] |= 0x20
		}
	}
	return string(lower)
}
