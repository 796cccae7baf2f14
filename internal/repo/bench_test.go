package repo_test

import (
	"os"
	"strings"
	"testing"

	"ralplan/internal/repo"
)

// BenchmarkSearch tries patterns of the kinds that models send on the repository
// that RALPLAN_BENCH_REPO names, whose files are listed already.
func BenchmarkSearch(b *testing.B) {
	dir := os.Getenv("RALPLAN_BENCH_REPO")
	if dir == "" {
		b.Skip("set RALPLAN_BENCH_REPO to a large repository")
	}
	patterns, err := os.ReadFile("testdata/patterns.txt")
	must(b, err)
	r := open(b, dir)
	_, err = r.Files()
	must(b, err)
	for line := range strings.Lines(string(patterns)) {
		pattern := strings.TrimSpace(line)
		b.Run(pattern, func(b *testing.B) {
			for b.Loop() {
				_, err := r.Search(b.Context(), repo.Query{Pattern: pattern})
				must(b, err)
			}
		})
	}
}
