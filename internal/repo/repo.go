// Package repo is the read-only view of a repository that every role shares.
package repo

// Repo is a repository or a plain folder.
type Repo struct {
	root string
}

// Root is the absolute path of the top folder.
func (r *Repo) Root() string { return r.root }
