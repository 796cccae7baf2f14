package repo_test

import (
	"os"
	"testing"

	"ralplan/internal/repo"
)

// BenchmarkSearch runs on the repository that RALPLAN_BENCH_REPO names. The
// pattern matches nothing, so every file is read.
func BenchmarkSearch(b *testing.B) {
	dir := os.Getenv("RALPLAN_BENCH_REPO")
	if dir == "" {
		b.Skip("set RALPLAN_BENCH_REPO to a large repository")
	}
	search := func(b *testing.B, r *repo.Repo) {
		b.Helper()
		_, err := r.Search(b.Context(), repo.Query{Pattern: `\w+TimeoutX\b`})
		must(b, err)
	}
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			search(b, open(b, dir))
		}
	})
	b.Run("later", func(b *testing.B) {
		r := open(b, dir)
		search(b, r)
		for b.Loop() {
			search(b, r)
		}
	})
}
