package check_test

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ralplan/internal/check"
	"ralplan/internal/markdown"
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

// eachAtItsCommit finds the plans' repositories in the folder that RALPLAN_TEST_REPOS names.
func eachAtItsCommit(t *testing.T, visit func(realPlan, *repo.Repo)) {
	t.Helper()
	plans, clones := realPlans(t), os.Getenv("RALPLAN_TEST_REPOS")
	if clones == "" {
		t.Skip("RALPLAN_TEST_REPOS is not set")
	}
	for _, p := range plans {
		r, err := repo.Open(filepath.Join(clones, strings.ReplaceAll(p.column["repo"], "/", "+")))
		must(t, err)
		r, err = r.At(p.column["commit"])
		must(t, err)
		visit(p, r)
	}
}

// Every error about a reference counts as false here, so the figure is an upper bound.
func TestReferencesOfRealPlans(t *testing.T) {
	references, errors := 0, 0
	eachAtItsCommit(t, func(p realPlan, r *repo.Repo) {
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
	})
	if t.Logf("%d errors in %d distinct references to code or lines", errors, references); 50*errors > references {
		t.Error("want at most 2%")
	}
}

// Each fault is one more line in the first task of a real plan, in the plan's
// language, about a file of the plan's own repository.
func TestFaultsPlantedInRealPlans(t *testing.T) {
	found, planted := map[string]int{}, map[string]int{}
	eachAtItsCommit(t, func(p realPlan, r *repo.Repo) {
		o, err := outline.Read(p.text)
		must(t, err)
		files, err := r.Files()
		must(t, err)
		at := slices.IndexFunc(files, func(file string) bool {
			if !repo.IsCode(file) || !strings.Contains(file, "/") || strings.Contains(p.text, path.Base(file)) {
				return false
			}
			lines, _ := r.Lines(file)
			return len(lines) > 0
		})
		if len(o.Tasks) < 2 || o.Tasks[0].Lines[0].Kind != markdown.Heading || at < 0 {
			return
		}
		language := cmp.Or(p.column["language"], "en")
		say, file, first, second := tongues[language], files[at], o.Tasks[0], o.Tasks[1]
		for rule, lines := range map[string][2]string{
			"missing-file":       {fmt.Sprintf(say.edit, "`"+path.Dir(file)+"/absent"+path.Ext(file)+"`")},
			"line-out-of-range":  {fmt.Sprintf(say.edit, "`"+file+":99999`")},
			"wrong-anchor":       {fmt.Sprintf(say.edit, "`"+file+":1` (`no such words`)")},
			"unknown-symbol":     {fmt.Sprintf(say.edit, "`absent_function`")},
			"placeholder":        {say.later},
			"vague-goal":         {say.criteria + ": " + say.vague},
			"unknown-dependency": {say.depends + ": 77"},
			"dependency-cycle":   {say.depends + ": " + second.Name, say.depends + ": " + first.Name},
		} {
			changed := o.Lines[:first.Line].String() + "\n- " + lines[0] + "\n\n" + o.Lines[first.Line:second.Line].String() +
				optional("\n- %s\n\n", lines[1]) + o.Lines[second.Line:].String()
			planted[language]++
			if slices.ContainsFunc(run(t, r, changed).Findings, func(f check.Finding) bool {
				return f.Rule == rule && (f.Line == first.Line+2 || lines[1] != "")
			}) {
				found[language]++
			} else {
				t.Logf("%s: %s was missed", p.column["file"], rule)
			}
		}
	})
	for language, all := range planted {
		if t.Logf("%s: %d of %d found", language, found[language], all); 100*found[language] < 95*all {
			t.Error("want at least 95%")
		}
	}
}
