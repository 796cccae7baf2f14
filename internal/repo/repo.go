// Package repo is the read-only view of a repository that every role shares.
// It stays inside the repository, skips ignored files and key files, and
// redacts secrets.
package repo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"ralplan/internal/git"
)

// Repo is a repository or a plain folder, as it is now or at one commit.
type Repo struct {
	root   string
	head   string
	isGit  bool
	source source
	index  func() (*index, error)
}

// source is where files come from: the disk, or a commit.
type source interface {
	list(ctx context.Context) ([]entry, error)
	// resolve follows symbolic links. It fails with fs.ErrNotExist or ErrOutside.
	resolve(path string) (string, error)
	has(path string) bool
	open(ctx context.Context) (reader, error)
}

// reader reads listed files for one goroutine. The bytes last until its next read.
type reader interface {
	read(file entry) ([]byte, error)
	close()
}

// Open returns the repository that holds dir.
func Open(dir string) (*Repo, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("cannot open the repository: %w", err)
	} else if !info.IsDir() {
		return nil, fmt.Errorf("cannot open the repository: %s is not a folder", dir)
	}
	r := &Repo{root: FindRoot(dir)}
	if isWorkTree(r.root) {
		head, err := git.Run(context.Background(), r.root, "rev-parse", "--quiet", "--verify", "--short", "HEAD")
		if err != nil && !git.AnsweredNo(err) {
			return nil, fmt.Errorf("cannot open the repository at %s: %w", r.root, err)
		}
		r.head, r.isGit = head, true
	}
	return r.from(disk{r.root, r.isGit}), nil
}

// At returns the repository as it was at a commit.
func (r *Repo) At(rev string) (*Repo, error) {
	if !r.isGit {
		return nil, errNoHistory
	}
	head, err := git.Run(context.Background(), r.root, "rev-parse", "--quiet", "--verify", "--short", "--end-of-options", rev+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("this repository has no commit %q: %w", rev, err)
	}
	return (&Repo{root: r.root, head: head, isGit: true}).from(newCommit(r.root, head)), nil
}

func (r *Repo) from(s source) *Repo {
	r.source = s
	r.index = sync.OnceValues(r.buildIndex)
	return r
}

// Root is the absolute path of the top folder.
func (r *Repo) Root() string { return r.root }

// Head is the short name of the current commit, or "" if there is none.
func (r *Repo) Head() string { return r.head }

// IsGit tells a git repository from a plain folder.
func (r *Repo) IsGit() bool { return r.isGit }

// FindRoot returns the top of the work tree that holds dir. In a plain folder it
// is the nearest folder below home that has .omc/, or else dir. It starts no process.
func FindRoot(dir string) string {
	dir = realPath(filepath.Clean(dir))
	for at := dir; ; at = filepath.Dir(at) {
		if isWorkTree(at) {
			return at
		}
		if at == filepath.Dir(at) {
			break
		}
	}
	home, _ := os.UserHomeDir()
	// Other tools keep an .omc/ in home, and anyone can make one in the temporary folder.
	home, temp := realPath(home), realPath(os.TempDir())
	for at := dir; at != home && at != temp && at != filepath.Dir(at); at = filepath.Dir(at) {
		if info, err := os.Stat(filepath.Join(at, ".omc")); err == nil && info.IsDir() {
			return at
		}
	}
	return dir
}

func isWorkTree(dir string) bool {
	dotGit := filepath.Join(dir, ".git")
	info, err := os.Stat(dotGit)
	if err == nil && info.IsDir() {
		_, err = os.Lstat(filepath.Join(dotGit, "HEAD"))
	}
	return err == nil
}

func realPath(path string) string {
	if path == "" {
		return ""
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
