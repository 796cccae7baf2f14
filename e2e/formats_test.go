package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"ralplan/internal/config"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/store"
)

// The files in testdata/format1 are what users have on their disks. Never change
// one, nor a path that these tests spell out: migrate it instead.
const (
	storedPlan    = ".omc/plans/retry-failed-payments.md"
	storedJournal = ".omc/ralplan/jwge334n.jsonl"
)

func stored(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "format1", name))
	must(t, err)
	return string(content)
}

func TestStoredPlanAndApprovalOpen(t *testing.T) {
	t.Parallel()
	s, content := newShop(t), stored(t, "plan.md")
	s.write(storedPlan, content)
	s.ralplan("check").wantExit(0).wantOutput("3 tasks, 0 errors")
	parsed, err := plan.Parse(content)
	must(t, err)
	if again := plan.Compose(parsed.Header, parsed.Draft.Render(), parsed.Record); again != content {
		t.Errorf("the plan reads as\n%s", again)
	}

	s.ralplan("list", "--json").wantOutput(`"status": "pending approval"`)
	key := func(path string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(path))) }
	s.write(".git/ralplan-clone", "J6WPS2E3SNC4ITK7HGUTSDAIKL")
	s.write(filepath.Join(s.home, ".local/state/ralplan", key(s.dir), "approvals", key(s.path(storedPlan))+".json"), stored(t, "approval.json"))
	s.ralplan("list", "--json").wantOutput(`"status": "approved"`)
}

func TestStoredJournalOpensWhole(t *testing.T) {
	t.Parallel()
	s, journal := newShop(t), stored(t, "journal.jsonl")
	for line := range strings.Lines(journal) {
		var entry store.Entry
		must(t, json.Unmarshal([]byte(line), &entry))
		again, err := json.Marshal(entry)
		must(t, err)
		if string(again)+"\n" != line {
			t.Errorf("the entry\n%s\nreads as\n%s", line, again)
		}
	}
	s.write(storedJournal, journal)
	if usage := s.ralplan("status", "--json").wantConsensus().Usage; usage.Output != 1133 {
		t.Errorf("usage %+v", usage)
	}

	paused, _, _ := strings.Cut(journal, `"pause"`)
	s.write(storedJournal, paused[:strings.LastIndexByte(paused, '\n')+1])
	report := decode[planning.Report](s.answerTurns(s.ralplan("resume", "--backend", "host", "--budget", "0", "--json"), scripted).wantExit(0))
	if got, want := plan.Body(s.read(report.Plan)), plan.Body(stored(t, "plan.md")); got != want {
		t.Errorf("resumed, it ends in\n%s\nwant\n%s", got, want)
	}
}

func TestStoredSettingsOpen(t *testing.T) {
	s := newSandbox(t)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "RALPLAN_") || name == "XDG_CONFIG_HOME" {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HOME", s.home)
	folder, err := os.UserConfigDir()
	must(t, err)
	s.write(filepath.Join(folder, "ralplan", "config.toml"), stored(t, "settings.toml"))
	got, err := config.Load(s.dir)
	must(t, err)
	want := config.Settings{
		Backend: "claude", BaseURL: "http://localhost:8080/v1", ContextWindow: 32768, Budget: 2.5, MaxRounds: 3, Timeout: 30 * time.Minute,
		Analyst: config.Role{Backend: "ollama:local"},
		Critic:  config.Role{Backend: "codex", Guidance: "Every schema change must work with the previous release."},
		Check:   config.Check{Off: []string{"bloat"}},
		Execute: config.Execute{Worker: "codex", Workers: 2, Env: []string{"DATABASE_URL"}, CheckTimeout: time.Minute},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}
