// Package sample is the small payments repository that the demo plans on.
package sample

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"ralplan/internal/git"
)

// An archive, because embed cannot hold a folder with a go.mod.
//
//go:embed payments.txtar
var archive []byte

const author = "Sample Shop <shop@example.com> 1735689600 +0000"

// Write puts the repository's files into dir. It overwrites none.
func Write(dir string) error {
	return txtar.Write(txtar.Parse(archive), dir)
}

// Init writes the files and commits them on main. The commit's id is the same
// on every machine, whatever the user's git settings, hooks and identity.
func Init(ctx context.Context, dir string) error {
	if err := Write(dir); err != nil {
		return err
	}
	var err error
	run := func(args ...string) (out string) {
		if err == nil {
			out, err = git.Run(ctx, dir, append([]string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.autocrlf=false"}, args...)...)
		}
		return strings.TrimSpace(out)
	}
	run("init", "--quiet", "--template=", "--initial-branch=main", "--object-format=sha1")
	run("add", "--force", ".")
	tree := run("write-tree")
	if err != nil {
		return err
	}
	object := filepath.Join(".git", "COMMIT_EDITMSG")
	commit := fmt.Sprintf("tree %s\nauthor %s\ncommitter %s\n\nTake card payments\n", tree, author, author)
	err = os.WriteFile(filepath.Join(dir, object), []byte(commit), 0o644)
	run("update-ref", "HEAD", run("hash-object", "-t", "commit", "-w", object))
	return err
}
