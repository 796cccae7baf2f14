package client

import (
	"os"
	"path/filepath"
	"strings"

	"ralplan/internal/agent"
)

// logins are where people keep them, below the home folder.
var logins = strings.Fields(`.ssh .aws .azure .gnupg .kube .docker/config.json .config/gcloud .config/gh .netrc .git-credentials
	.npmrc .pypirc .claude/.credentials.json .claude/settings.json .codex/auth.json .codex/config.toml`)

// Secrets returns the files and folders that a worker's commands may not read.
func Secrets() []string {
	var paths []string
	home, _ := os.UserHomeDir()
	for _, login := range logins {
		path := filepath.Join(home, login)
		if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Names returns the names of NAME=VALUE pairs.
func Names(env []string) []string {
	names := make([]string, len(env))
	for i, pair := range env {
		names[i], _, _ = strings.Cut(pair, "=")
	}
	return names
}

// Finished judges a worker's last words, which may be a usage-limit notice.
func Finished(job agent.Job, answer string) error {
	if agent.IsLimitNotice(answer) {
		return agent.UsageLimit(answer)
	}
	job.Said(answer)
	return nil
}

// Home is a client's own folder: the variable's value, or a folder in the home.
func Home(variable, folder string) string {
	if dir := os.Getenv(variable); dir != "" {
		return dir
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return os.DevNull // never the current folder, which a repository controls
	}
	return filepath.Join(home, folder)
}
