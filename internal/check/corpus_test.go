package check_test

import (
	"encoding/csv"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ralplan/internal/check"
	"ralplan/internal/outline"
	"ralplan/internal/repo"
	"ralplan/internal/text"
)

// realPlan is a row of a manifest, by column, with the plan's text.
type realPlan struct {
	column map[string]string
	text   string
}

// realPlans reads the folder that RALPLAN_TEST_PLANS names; docs/checks.md describes it.
func realPlans(t *testing.T) []realPlan {
	t.Helper()
	dir := os.Getenv("RALPLAN_TEST_PLANS")
	if dir == "" {
		t.Skip("RALPLAN_TEST_PLANS is not set")
	}
	reader := csv.NewReader(strings.NewReader(read(t, filepath.Join(dir, "manifest.tsv"))))
	reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = '\t', true, -1
	rows, err := reader.ReadAll()
	must(t, err)
	var plans []realPlan
	for _, row := range rows[1:] {
		p := realPlan{column: map[string]string{}}
		for i, cell := range row {
			p.column[rows[0][i]] = cell
		}
		p.text, err = text.ReadFile(filepath.Join(dir, p.column["file"]))
		must(t, err)
		plans = append(plans, p)
	}
	return plans
}

func TestTaskCountsOfRealPlans(t *testing.T) {
	right, labelled := 0, 0
	for _, p := range realPlans(t) {
		if p.column["steps"] == "" {
			continue
		}
		labelled++
		o, err := outline.Read(p.text)
		must(t, err)
		if got := strconv.Itoa(len(o.Tasks)); got == p.column["steps"] || got == p.column["substeps"] {
			right++
		} else {
			t.Logf("%s: %s tasks, want %s", p.column["file"], got, p.column["steps"])
		}
	}
	if t.Logf("%d of %d counts match", right, labelled); 10*right < 9*labelled {
		t.Error("want at least 90%")
	}
}

// Every error about a reference counts as false here, so the figure is an upper bound.
func TestReferencesOfRealPlans(t *testing.T) {
	plans, clones := realPlans(t), os.Getenv("RALPLAN_TEST_REPOS")
	if clones == "" {
		t.Skip("RALPLAN_TEST_REPOS is not set")
	}
	references, errors := 0, 0
	for _, p := range plans {
		r, err := repo.Open(filepath.Join(clones, strings.ReplaceAll(p.column["repo"], "/", "+")))
		if err == nil {
			r, err = r.At(p.column["commit"])
		}
		if err != nil {
			t.Logf("%s is left out: %v", p.column["file"], err)
			continue
		}
		report, err := check.Plan(t.Context(), r, p.text, check.Options{Dir: path.Dir(p.column["path"])})
		must(t, err)
		for _, f := range report.Findings {
			t.Logf("%s:%d: %s\n%s", p.column["file"], f.Line, describe([]check.Finding{f}), f.Excerpt)
			if f.Severity == check.Error && slices.Contains([]string{"missing-file", "line-out-of-range", "wrong-anchor"}, f.Rule) {
				errors++
			}
		}
		o, err := outline.Read(p.text)
		must(t, err)
		files := map[string]bool{}
		for _, m := range o.Mentions {
			if m.Line > 0 || m.Quoted && repo.IsCode(m.Path) {
				files[m.Place()] = true
			}
		}
		references += len(files)
	}
	if t.Logf("%d errors in %d distinct references to code or lines", errors, references); 50*errors > references {
		t.Error("want at most 2%")
	}
}
