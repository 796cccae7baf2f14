package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ralplan/internal/check"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
)

// largePlan cites and edits other functions of a Go repository in every task, and one that does not exist.
func largePlan(b *testing.B, r *repo.Repo, size int) string {
	b.Helper()
	files, err := r.Files()
	must(b, err)
	declaration := regexp.MustCompile(`^func ([A-Za-z]\w{7,})\(`)
	var text strings.Builder
	text.WriteString("# A large plan\n\n## Tasks\n\n### Task 0: Start\n\nEdit `no_such_function`.\n\n")
	for i, task := 0, 1; text.Len() < size; i++ {
		file := files[i*37%len(files)]
		lines, _ := r.Lines(file)
		for n, line := range lines {
			if match := declaration.FindStringSubmatch(line); match != nil && filepath.Ext(file) == ".go" {
				fmt.Fprintf(&text, "### Task %d: Change the call\n\n- **Files:** edit %s\n- **Depends on:** Task %d\n\nUpdate `%s()` in `%s`. %s\n\n"+
					"- **Acceptance:** `go test ./...` passes in 60 s.\n\n", task, plan.Citation{Path: file, Line: n + 1, Anchor: "func " + match[1]}, task-1, match[1], file,
					strings.Repeat("It takes a context, and returns the error of the last attempt when that ends. ", 8))
				task++
				break
			}
		}
	}
	return text.String()
}

// BenchmarkLargePlan runs against the folder that RALPLAN_TEST_TREE names, such as a copy of Go's source.
func BenchmarkLargePlan(b *testing.B) {
	dir := os.Getenv("RALPLAN_TEST_TREE")
	if dir == "" {
		b.Skip("RALPLAN_TEST_TREE is not set")
	}
	for _, kilobytes := range []int{120, 1200} {
		b.Run(fmt.Sprintf("%dKB", kilobytes), func(b *testing.B) {
			r, err := repo.Open(dir)
			must(b, err)
			text := largePlan(b, r, kilobytes<<10)
			must(b, os.WriteFile(filepath.Join(b.ArtifactDir(), "plan.md"), []byte(text), 0o644))
			for b.Loop() {
				r, err := repo.Open(dir)
				must(b, err)
				_, err = check.Plan(b.Context(), r, text, check.Options{})
				must(b, err)
			}
		})
	}
}
