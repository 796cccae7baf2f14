// Package sample is the small payments repository that the demo plans on.
package sample

import (
	_ "embed"

	"github.com/rogpeppe/go-internal/txtar"
)

// An archive, because embed cannot hold a folder with a go.mod.
//
//go:embed payments.txtar
var archive []byte

// Write puts the repository's files into dir. It overwrites none.
func Write(dir string) error {
	return txtar.Write(txtar.Parse(archive), dir)
}
