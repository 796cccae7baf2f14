package check

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestWordSetFindsWhatARegularExpressionFinds(t *testing.T) {
	word := regexp.MustCompile(`\w+`)
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.StringMatching(`[ab_]{4,14}`), 1, 5).Draw(t, "names")
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(append([]string{" ", "(", "a", "é", "\n"}, names...))).Draw(t, "pieces"), "")
		want := slices.DeleteFunc(word.FindAllString(text, -1), func(w string) bool { return !slices.Contains(names, w) })
		var got []string
		newWordSet(names).each([]byte(text), func(start, end int) { got = append(got, text[start:end]) })
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
