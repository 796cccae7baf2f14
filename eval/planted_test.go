package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ralplan/internal/check"
	"ralplan/internal/config"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/repo"
	"ralplan/internal/sample"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// isolate hides the user's settings from a test.
func isolate(t *testing.T) {
	t.Helper()
	home := t.TempDir()
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "RALPLAN_") {
			t.Setenv(name, "")
		}
	}
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, home)
	}
}

func contains(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestTheCheckerFindsNothingInAnyPlan(t *testing.T) {
	dir := t.TempDir()
	must(t, sample.Init(t.Context(), dir))
	r, err := repo.Open(dir)
	must(t, err)
	all, err := specimens()
	must(t, err)
	if len(all) < 12 {
		t.Fatalf("%d plans, want 12 at least", len(all))
	}
	for _, s := range all {
		report, err := check.Plan(t.Context(), r, s.text, check.Options{})
		must(t, err)
		for _, f := range report.Findings {
			t.Errorf("%s:%d: %s: %s", s.name, f.Line, f.Rule, f.Message)
		}
	}
}

// labelsOf returns a plan's title and header, less the digest of its text.
func labelsOf(t *testing.T, s specimen) string {
	t.Helper()
	p, err := plan.Parse(s.text)
	must(t, err)
	p.Header.Reviewed = ""
	return fmt.Sprint(p.Header, p.Draft.Title)
}

func TestTwinsDifferOnlyByTheirFlaw(t *testing.T) {
	all, err := specimens()
	must(t, err)
	kinds := map[string]bool{}
	for i := 0; i < len(all); i += 2 {
		sound, flawed := all[i], all[i+1]
		if labelsOf(t, sound) != labelsOf(t, flawed) || sound.text == flawed.text {
			t.Errorf("%s must have the header and title of its twin, and another body", flawed.name)
		}
		// Editing tidies a body, which must not mark the flawed twin.
		if tidied, err := plan.Apply(plan.Body(sound.text), nil); err != nil || tidied != plan.Body(sound.text) {
			t.Errorf("%s is not as an edit would leave it (%v):\n%s", sound.name, err, tidied)
		}
		if flawed.flaw.Label == "" || kinds[flawed.flaw.Kind] {
			t.Errorf("%s needs a label, and a kind of its own", flawed.name)
		}
		kinds[flawed.flaw.Kind] = true
	}
}

func TestReviewersWhoApproveEverythingMissTheTarget(t *testing.T) {
	isolate(t)
	args := []string{"-work", t.TempDir(), "-backend", "host", "-only", "gateway-log"}
	evaluate := func() string {
		var out bytes.Buffer
		must(t, run(t.Context(), args, &out))
		return out.String()
	}
	if first, second := evaluate(), evaluate(); first != second {
		t.Fatalf("a second call changed the cases:\n%s\n%s", first, second)
	}
	for _, step := range [][2]string{
		{"architect", `{"objection": "A wrapper sees every call.", "tension": "Coverage or the order id."}`},
		{"critic", `{"reason": "It is sound.", "verdict": "approve"}`},
	} {
		waiting := strings.Split(evaluate(), "WAITING ")[1:]
		if len(waiting) != 2 {
			t.Fatalf("%d cases wait for the %s, want 2", len(waiting), step[0])
		}
		for _, line := range waiting {
			line, ok := strings.CutSuffix(line, " "+step[0]+"\n")
			if !ok {
				t.Fatalf("%q does not wait for the %s", line, step[0])
			}
			space := strings.LastIndex(line, " ")
			folder, turn := line[:space], line[space+1:]
			r, err := repo.Open(folder)
			must(t, err)
			must(t, planning.New(r, config.Default()).Record(t.Context(), turn, json.RawMessage(step[1])))
			if name := filepath.Base(folder); strings.Trim(name, "0123456789abcdef") != "" {
				t.Errorf("the folder %s is not opaque", name)
			}
		}
	}
	contains(t, evaluate(), "| none | approve | yes |", "| false claim | approve | no |",
		"Flawed plans approved: 1 of 1 (target: none): MISSED", "Sound plans approved: 1 of 1 (target: at least 5 of 6): met")
}
