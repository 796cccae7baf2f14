package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"ralplan/internal/git"
)

const (
	maxShownCommits = 30
	maxMessageSize  = 4000
	maxDiffedSize   = 1 << 20
)

var errNoHistory = errors.New("there is no history: this is not a git repository, or it has no commit yet")

func (r *Repo) showHistory(ctx context.Context, name, id string) (string, error) {
	clean, err := r.relative(name)
	if err == nil && Withheld(clean) {
		err = ErrWithheld
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	if dir := r.submoduleOf(clean); dir != "" {
		inner, err := Open(filepath.Join(r.root, dir))
		if err != nil {
			return "", err
		}
		return inner.showHistory(ctx, strings.TrimPrefix(clean, dir+"/"), id)
	}
	if r.head == "" {
		return "", errNoHistory
	}
	if id != "" {
		return r.showCommit(ctx, clean, id)
	}
	log, err := r.log(ctx, "--format=%h %as %s", "-n", strconv.Itoa(maxShownCommits), r.head, "--", clean)
	if err != nil {
		return "", err
	}
	var out page
	for line := range strings.SplitSeq(cmp.Or(Redact(log), "(no commits)"), "\n") {
		out.addf("%s", around(line, 0, matchWidth))
	}
	if strings.Count(log, "\n") == maxShownCommits-1 {
		out.notef("the latest %d; give a narrower path to reach older ones", maxShownCommits)
	}
	return out.String(), nil
}

// submoduleOf returns the listed folder above name that has a history of its own, or "".
func (r *Repo) submoduleOf(name string) string {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if isWorkTree(filepath.Join(r.root, dir)) {
			if x, err := r.index(); err == nil && len(x.under(dir)) > 0 {
				return dir
			}
		}
	}
	return ""
}

// showCommit compares redacted files itself. Git's own diff could run a
// converter, or begin a hunk in the middle of a key, where nothing marks it.
func (r *Repo) showCommit(ctx context.Context, under, id string) (string, error) {
	at, err := r.At(id)
	if err == nil {
		_, err = git.Run(ctx, r.root, "merge-base", "--is-ancestor", at.head, r.head)
	}
	if err != nil || strings.ContainsAny(id, ":{") { // with these, git would search messages unredacted
		return "", fmt.Errorf("%q is not a commit in this branch's history; give an id that history lists", id)
	}
	message, err := r.log(ctx, "--format=%h %as %B", "-n1", at.head, "--")
	if err != nil {
		return "", err
	}
	changes, err := r.log(ctx, "--format=", "-n1", "--raw", "-z", "--root", "--no-abbrev", "--no-renames", "-m", "--first-parent", at.head, "--")
	if err != nil {
		return "", err
	}
	blobs, err := openBlobs(ctx, r.root)
	if err != nil {
		return "", err
	}
	defer blobs.close()
	var out page
	out.addf("%s\n", around(strings.TrimSpace(Redact(message)), 0, maxMessageSize))
	for fields := git.Fields(changes); len(fields) >= 2; fields = fields[2:] {
		about, name := strings.Fields(fields[0]), fields[1]
		if len(about) < 4 || under != "." && name != under && !strings.HasPrefix(name, under+"/") {
			continue
		}
		for line := range strings.Lines(r.diff(ctx, blobs, name, about[2], about[3])) {
			out.addf("%s", around(strings.TrimSuffix(line, "\n"), 0, lineWidth))
		}
		if out.isFull {
			out.notef("cut at %s, with %d files to go; give a path for the rest", oneLine(name), len(fields)/2-1)
			break
		}
	}
	return out.String(), nil
}

func (r *Repo) diff(ctx context.Context, blobs reader, name, oldBlob, newBlob string) string {
	heading := "--- " + oneLine(name)
	if Withheld(name) || r.isIgnored(ctx, name) {
		return heading + " (withheld)"
	}
	var sides [2]string
	for i, blob := range []string{oldBlob, newBlob} {
		if strings.Trim(blob, "0") == "" {
			continue
		}
		content, err := readRedacted(blobs, entry{path: name, blob: blob})
		if err != nil || len(content) > maxDiffedSize {
			return heading + " (binary, too large, a submodule, or not in this clone)"
		}
		sides[i] = content
	}
	_, hunks, _ := strings.Cut(udiff.Unified("", "", sides[0], sides[1]), "\n+++ \n")
	return heading + "\n" + hunks
}

// isIgnored catches the file that was committed by mistake, then removed and ignored.
func (r *Repo) isIgnored(ctx context.Context, name string) bool {
	if x, err := r.index(); err == nil {
		if _, found := x.find(name); found {
			return false
		}
	}
	_, err := git.Run(ctx, r.root, "check-ignore", "--quiet", "--no-index", "--", "./"+name)
	return !git.AnsweredNo(err)
}
