package store

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"ralplan/internal/git"
)

// A cloned repository may have aimed a symbolic link under .omc anywhere.

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// unlink removes a link that stands where one of ralplan's own files belongs.
func unlink(path string) {
	if isLink(path) {
		_ = os.Remove(path)
	}
}

// refuseForeignFolders lets a folder be a link only if it stays in the
// repository, or the user made it, as git then does not track it.
func (s Store) refuseForeignFolders(ctx context.Context) error {
	for _, name := range []string{".omc", journalFolder, PlanFolder} {
		if !isLink(s.Path(name)) {
			continue
		}
		target, _ := filepath.EvalSymlinks(s.Path(name))
		if inside, _ := filepath.Rel(s.root, target); filepath.IsLocal(inside) {
			continue
		}
		if tracked, _ := git.Run(ctx, s.root, "ls-files", "--", ":(icase)"+name); tracked != "" {
			return fmt.Errorf("%s is a link that came with the repository and leads out of it; delete it, and ralplan will make a folder there", name)
		}
	}
	return nil
}
