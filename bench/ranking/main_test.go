package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ralplan/internal/git"
	"ralplan/internal/repo"
)

func TestMeasuresAtTheParent(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dir := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	commit := func(message string, files map[string]string) {
		for name, content := range files {
			must(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
		}
		for _, args := range [][]string{{"init"}, {"add", "-A"}, {"-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", message}} {
			_, err := git.Run(t.Context(), dir, args...)
			must(err)
		}
	}
	commit("Start with two files", map[string]string{"a.go": "refund", "b.go": "unrelated", "a_test.go": ""})
	commit("Give each refund a deadline", map[string]string{"a.go": "refund()", "b.go": "deadline", "a_test.go": "x", "new.go": "deadline"})

	changes, err := choose(t.Context(), dir, 10)
	must(err)
	if len(changes) != 1 || !slices.Equal(changes[0].sources, []string{"a.go", "b.go"}) {
		t.Fatalf("chose %v", changes)
	}
	r, err := repo.Open(dir)
	must(err)
	// b.go matches only once the commit is made.
	if got, err := measure(t.Context(), r, changes[0]); got.ralplan != 0.5 || got.bm25 != 1 {
		t.Errorf("measured %+v, %v", got, err)
	}
}
