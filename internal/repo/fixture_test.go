package repo_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ralplan/internal/git"
	"ralplan/internal/repo"
)

// Secrets are put together here, so that no scanner takes this source for a leak.
const (
	token   = "ghp" + "_Zq8Xw3Lm9Kd2Rt7Vb5Nc1Hy4Jf6Gs0PaQeUi"
	keyLine = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
	begin   = "-----BEGIN RSA PRIV" + "ATE KEY-----"
	end     = "-----END RSA PRIV" + "ATE KEY-----"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "XDG_CONFIG_HOME": os.DevNull,
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		os.Setenv(name, value)
	}
	m.Run()
}

type files = map[string]string

// folder makes a plain folder.
func folder(t *testing.T, content files) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	write(t, dir, content)
	return dir
}

// committed makes a repository with one commit.
func committed(t *testing.T, content files) string {
	t.Helper()
	dir := folder(t, content)
	run(t, dir, "init", "-q")
	commit(t, dir, "first")
	return dir
}

func write(t *testing.T, dir string, content files) {
	t.Helper()
	for name, text := range content {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			must(t, os.Symlink(target, path))
		} else {
			must(t, os.WriteFile(path, []byte(text), 0o644))
		}
	}
}

func commit(t *testing.T, dir, message string) string {
	t.Helper()
	run(t, dir, "add", "-A")
	run(t, dir, "commit", "-qm", message)
	return run(t, dir, "rev-parse", "--short", "HEAD")
}

func run(t *testing.T, dir string, args ...string) string {
	t.Helper()
	output, err := git.Run(t.Context(), dir, args...)
	must(t, err)
	return output
}

func open(tb testing.TB, dir string) *repo.Repo {
	tb.Helper()
	r, err := repo.Open(dir)
	must(tb, err)
	return r
}

// look returns what a model would be told, be it a result or an error.
func look(t *testing.T, r *repo.Repo, tool, args string) string {
	t.Helper()
	output, err := r.Look(t.Context(), repo.Lookup{Tool: tool, Args: json.RawMessage(args)})
	if err != nil {
		return "error: " + err.Error()
	}
	return output
}

func wantFiles(t *testing.T, r *repo.Repo, want ...string) {
	t.Helper()
	got, err := r.Files()
	must(t, err)
	if !slices.Equal(got, want) {
		t.Errorf("files are %q, want %q", got, want)
	}
}

func wantText(t *testing.T, got string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(got, piece) {
			t.Errorf("no %q in\n%.2000s", piece, got)
		}
	}
}

func wantNone(t *testing.T, got string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if strings.Contains(got, piece) {
			t.Errorf("%q is in\n%.2000s", piece, got)
		}
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
