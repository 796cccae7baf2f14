package gate

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"ralplan/internal/text"
)

const tuningSet = "testdata/requests.jsonl"

// labelled is a line of a file of requests.
type labelled struct{ Lang, Text, Gate, Risk string }

func readLabelled(tb testing.TB, path string) []labelled {
	tb.Helper()
	content, err := text.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	var requests []labelled
	for i, line := range strings.Split(content, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var r labelled
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			tb.Fatalf("%s:%d: %v", path, i+1, err)
		}
		if r.Gate != "plan" && r.Gate != "run" || r.Risk != "high" && r.Risk != "normal" {
			tb.Fatalf("%s:%d: gate must be plan or run, and risk high or normal", path, i+1)
		}
		requests = append(requests, r)
	}
	if len(requests) == 0 {
		tb.Fatalf("%s holds no request", path)
	}
	return requests
}

type share struct{ yes, of int }

func (s *share) count(yes bool) {
	s.of++
	if yes {
		s.yes++
	}
}

func (s share) percent() float64 { return 100 * float64(s.yes) / float64(s.of) }

// score prints the misses and the figures, and fails below the targets.
func score(t *testing.T, path string) {
	t.Helper()
	type figures struct{ right, found, flagged share }
	byLanguage := map[string]*figures{"all": {}}
	for _, r := range readLabelled(t, path) {
		v := Judge(r.Text)
		right, risky := v.Concrete == (r.Gate == "run"), r.Risk == "high"
		if !right {
			t.Logf("want %s: %q %v", r.Gate, r.Text, v.Reasons)
		}
		if v.HighRisk != risky {
			t.Logf("want %s: %q %v", r.Risk, r.Text, Risks(r.Text))
		}
		if byLanguage[r.Lang] == nil {
			byLanguage[r.Lang] = &figures{}
		}
		for _, f := range []*figures{byLanguage[r.Lang], byLanguage["all"]} {
			f.right.count(right)
			if risky {
				f.found.count(v.HighRisk)
			} else {
				f.flagged.count(v.HighRisk)
			}
		}
	}
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		f := byLanguage[language]
		t.Logf("%-3s right %d/%d (%.1f%%), high risk found %d/%d (%.1f%%), others flagged %d/%d (%.1f%%)", language,
			f.right.yes, f.right.of, f.right.percent(), f.found.yes, f.found.of, f.found.percent(), f.flagged.yes, f.flagged.of, f.flagged.percent())
		if f.right.percent() < 85 {
			t.Errorf("%s: under 85%% right", language)
		}
	}
	if all := byLanguage["all"]; all.found.percent() < 90 || all.flagged.percent() > 15 {
		t.Error("want 90% of the high-risk requests found, and at most 15% of the others flagged")
	}
}

// The vocabulary was tuned on these, so they guard against regressions and say
// nothing about unseen requests.
func TestTuningSet(t *testing.T) { score(t, tuningSet) }

// Tune on none of these: a miss here calls for a new fresh set.
func TestFreshSet(t *testing.T) { score(t, "testdata/fresh.jsonl") }

func TestScore(t *testing.T) {
	path := os.Getenv("RALPLAN_TEST_REQUESTS")
	if path == "" {
		t.Skip("set RALPLAN_TEST_REQUESTS to the absolute path of a file of labelled requests")
	}
	score(t, path)
}
