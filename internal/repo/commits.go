package repo

import (
	"context"
	"strconv"
	"strings"

	"ralplan/internal/git"
)

// Commit is a past change. Its paths may be gone or withheld by now.
type Commit struct {
	Subject string
	Paths   []string
}

// Commits returns the latest commits that are not merges, newest first. The
// first commit, which adds everything, comes without paths.
func (r *Repo) Commits(ctx context.Context, limit int) ([]Commit, error) {
	if r.head == "" {
		return nil, nil
	}
	// No path starts with a slash, so it marks a subject.
	output, err := r.log(ctx, "--format=/%s", "-z", "--name-only", "--no-merges", "--no-renames", "-n", strconv.Itoa(limit), r.head, "--")
	var commits []Commit
	for _, field := range git.Fields(output) {
		if subject, ok := strings.CutPrefix(field, "/"); ok {
			commits = append(commits, Commit{Subject: Redact(subject)})
		} else if len(commits) > 0 {
			last := &commits[len(commits)-1]
			last.Paths = append(last.Paths, strings.TrimPrefix(field, "\n"))
		}
	}
	return commits, err
}

// log overrides the settings that would change what git log prints.
func (r *Repo) log(ctx context.Context, args ...string) (string, error) {
	fixed := []string{"-c", "log.showRoot=false", "-c", "log.follow=false", "--literal-pathspecs", "log", "--encoding=UTF-8"}
	output, err := git.Run(ctx, r.root, append(fixed, args...)...)
	return validUTF8([]byte(output)), err
}
