package client

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ralplan/internal/agent"
)

// Confinement is what a worker's commands may do besides change the job's folder.
type Confinement struct {
	Env   []string // all that they see
	Cache string   // a folder that they may write
	// Secrets are the files and folders that they may not read.
	Secrets []string
}

// secretPaths hold logins, below the home folder.
var secretPaths = strings.Fields(`.ssh .aws .azure .gnupg .kube .docker/config.json .config/gcloud .config/gh .netrc .git-credentials
	.npmrc .pypirc .claude/.credentials.json .claude/settings.json .codex/auth.json .codex/config.toml`)

// Confine prepares for a job. Go cannot build without a cache that it may write,
// and workers get their own, so that they cannot taint the user's.
func Confine(job agent.Job) (Confinement, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Confinement{}, err
	}
	caches, err := os.UserCacheDir()
	if err != nil {
		return Confinement{}, err
	}
	c := Confinement{Cache: filepath.Join(caches, "ralplan", "worker")}
	c.Env = append(slices.Clone(job.Env), "GOCACHE="+filepath.Join(c.Cache, "go-build"))
	for _, path := range secretPaths {
		if _, err := os.Stat(filepath.Join(home, path)); err == nil {
			c.Secrets = append(c.Secrets, filepath.Join(home, path))
		}
	}
	return c, os.MkdirAll(c.Cache, 0o700)
}

// Names returns the names of NAME=VALUE pairs.
func Names(env []string) []string {
	names := make([]string, len(env))
	for i, pair := range env {
		names[i], _, _ = strings.Cut(pair, "=")
	}
	return names
}

// Reporter passes a worker's progress on to the job's listeners, if it has any.
type Reporter agent.Job

// Notice reports what the worker does, or why it waits.
func (r Reporter) Notice(message string) {
	if r.Activity != nil {
		r.Activity(message)
	}
}

// Spend reports usage.
func (r Reporter) Spend(usage agent.Usage) {
	if r.Spent != nil {
		r.Spent(usage)
	}
}

// Finished judges a worker's last words, which may be a usage-limit notice.
func Finished(answer string) error {
	if agent.IsLimitNotice(answer) {
		return agent.UsageLimit(answer)
	}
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
