package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// load reads a user's file and a project's, in a home and an environment of their own.
func load(t *testing.T, user, project string, env ...string) (Settings, error) {
	t.Helper()
	home, root := t.TempDir(), t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	for _, k := range keys() {
		t.Setenv(k.variable(), "")
	}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	for path, content := range map[string]string{UserFile(): user, ProjectFile(root): project} {
		if content == "" {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Load(root)
}

func TestLayers(t *testing.T) {
	got, err := load(t,
		"backend = 'claude'\ncritic = 'codex'\nbudget = 2\nmax_rounds = 2\ntimeout = '1m'\n[planner]\nguidance = 'Be brief.'\n[execute]\nenv = ['A', 'B']",
		"max_rounds = 3\ntimeout = '2m'\nplanner.guidance = '금액은 원 단위.'\ncheck.off = ['vague-goal']",
		"RALPLAN_TIMEOUT=3m", "RALPLAN_ARCHITECT=openai", "RALPLAN_EXECUTE_WORKERS=2", "RALPLAN_TASK=1")
	want := Settings{
		Backend: "claude", Critic: Role{Backend: "codex"}, Architect: Role{Backend: "openai"}, Planner: Role{Guidance: "Be brief.\n\n금액은 원 단위."},
		Budget: 2, MaxRounds: 3, Timeout: 3 * time.Minute, Check: Check{Off: []string{"vague-goal"}},
		Execute: Execute{Workers: 2, Env: []string{"A", "B"}, CheckTimeout: 10 * time.Minute},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestLaterBackendReplacesEarlierRoles(t *testing.T) {
	s, err := load(t, "critic = 'openai'", "", "RALPLAN_BACKEND=ollama:qwen3", "RALPLAN_PLANNER=ollama:large")
	if err != nil || s.Critic.Backend != "" || s.Planner.Backend != "ollama:large" {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestProjectCannotRedirectSpendOrRun(t *testing.T) {
	for _, project := range []string{
		"backend = 'openai'", "BACKEND = 'openai'", "base-url = 'http://localhost:1'", "budget = 0", "critic = 'openai'",
		"[Critic]\nBackend = 'openai'", `"planner.backend" = 'openai'`, "execute = {worker = 'true'}", "execute.env = ['HOME']", "context_window = 4096",
	} {
		if _, err := load(t, "", project); err == nil || !strings.Contains(err.Error(), "a project's settings cannot set") {
			t.Errorf("%s: %v", project, err)
		}
		if _, err := load(t, project, ""); err != nil {
			t.Errorf("%s, as the user: %v", project, err)
		}
	}
}

func TestErrorsNameTheKey(t *testing.T) {
	for content, want := range map[string]string{
		"max_round = 3":                    `config.toml: unknown key "max_round"; did you mean "max_rounds"?`,
		"[critc]\nguidance = 'x'":          `did you mean "critic.guidance"?`,
		"[critic]\nmax_rounds = 3":         `unknown key "critic.max_rounds"; did you mean "max_rounds"?`,
		"colour = true":                    `unknown key "colour"; the keys are backend,`,
		"[colours]":                        `unknown key "colours"`,
		"api_key = 'hunter2'":              "only from the environment",
		"backend = “claude”":               "line 1: U+201C '“' is outside quotes",
		"\nbudget\u3000= 1":                "line 2: U+3000 is outside quotes",
		"critic = 'codex'\n[critic]":       `write backend = "..."`,
		"[critic]\nmodel = 'opus'":         `backend = "claude:opus"`,
		"timeout = 90":                     `timeout: want a time with its unit`,
		"max_rounds = 0":                   "max_rounds: want a whole number from 1 to 20",
		"budget = nan":                     "budget: want US dollars",
		"backend = ['a']":                  "backend: want one value",
		"backend = true":                   "backend: want a quoted text",
		"budget = 1\nBudget = 2":           "set twice",
		"\nbackend = claude":               "line 2",
		"base_url = 'localhost:8080'":      "base_url: want an address",
		"base_url = 'http://a:hunter2@b'":  "RALPLAN_API_KEY",
		"execute.env = ['TOKEN=hunter2']":  "without their values",
		strings.Repeat("#", maxFileSize+1): "at most 256 KiB",
	} {
		if _, err := load(t, content, ""); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40q: %v, want %s", content, err, want)
		}
	}
	if _, err := load(t, "", "", "RALPLAN_BUDGET=lots"); err == nil || !strings.HasPrefix(err.Error(), "RALPLAN_BUDGET: ") {
		t.Errorf("a variable: %v", err)
	}
}

func TestFilesAsUsersSaveThem(t *testing.T) {
	const clean = "max_rounds = 3\n[critic]\nguidance = '''\n一行目\n二行目'''\n"
	want, err := load(t, "", clean)
	if err != nil || want.Critic.Guidance != "一行目\n二行目" {
		t.Fatal(want, err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, saved := range []string{
		"\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"), utf16,
		"\n\n" + strings.NewReplacer("max_rounds = 3", `Max-Rounds = "3"`, "critic", "Critic").Replace(clean),
	} {
		if got, err := load(t, "", saved); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v, %v", saved, got, err)
		}
	}
}

func FuzzProjectFile(f *testing.F) {
	for _, seed := range []string{"max_rounds = 3", "[critic]\nguidance = ['a']", "[[execute]]\nworker = 'x'", "a = " + strings.Repeat("[", 100_000)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		s := Default()
		_ = s.apply(content, false)
		chosen := s.Backend + s.BaseURL + s.Execute.Worker + s.Analyst.Backend + s.Planner.Backend + s.Architect.Backend + s.Critic.Backend
		if chosen != "" || s.Budget != 0 || s.Execute.Env != nil {
			t.Errorf("a project set %+v", s)
		}
	})
}
