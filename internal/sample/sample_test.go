package sample_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ralplan/internal/git"
	"ralplan/internal/sample"
)

// Recordings cite the sample's lines: a change of this id makes them stale.
const commit = "e2ef4f22789f8cb170a9aea02e48b7cf08bef354"

func TestTheCommitIsTheSameUnderAnyGitSettings(t *testing.T) {
	settings := filepath.Join(t.TempDir(), "gitconfig")
	if err := os.WriteFile(settings, []byte("[core]\nautocrlf = true\n[commit]\ngpgSign = true\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", settings)
	dir := t.TempDir()
	if err := sample.Init(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	if got, err := git.Run(t.Context(), dir, "rev-parse", "main"); err != nil || strings.TrimSpace(got) != commit {
		t.Errorf("main is %q (%v), want %s", got, err, commit)
	}
	if got, err := git.Run(t.Context(), dir, "status", "--porcelain"); err != nil || got != "" {
		t.Errorf("the checkout is not clean: %q (%v)", got, err)
	}
}

func TestItsOwnTestsPass(t *testing.T) {
	dir := t.TempDir()
	if err := sample.Write(dir); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "go", "test", "-trimpath", "./...")
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
