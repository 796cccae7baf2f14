package plan

import (
	"strings"
	"unicode"

	"ralplan/internal/text"

	"golang.org/x/text/unicode/norm"
)

const maxSlug = 60 // bytes

// windowsDevice matches the names that Windows refuses for a file.
var windowsDevice = text.Pattern(`^(con|prn|aux|nul|com\d|lpt\d)$`)

// Slug turns a title in any script into a file name. It never starts with a
// prefix that other tools take as permission to build.
func Slug(title string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(title)), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
	for len(words) > 0 && (words[0] == "ralplan" || words[0] == "consensus") {
		words = words[1:]
	}
	slug := strings.Join(words, "-")
	if len(slug) > maxSlug {
		cut := maxSlug
		if boundary := strings.LastIndexByte(slug[:maxSlug+1], '-'); boundary > maxSlug/2 {
			cut = boundary
		}
		slug = strings.TrimRight(strings.ToValidUTF8(slug[:cut], ""), "-")
	}
	if slug == "" || windowsDevice().MatchString(slug) {
		return strings.TrimRight("plan-"+slug, "-")
	}
	return slug
}
