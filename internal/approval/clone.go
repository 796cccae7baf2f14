package approval

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A random mark in the git folder tells this clone from one that is later made
// at the same path. A plain folder has only its path.
const markName = "ralplan-clone"

func cloneMark(root string) string {
	dir := gitDir(root)
	if dir == "" {
		return ""
	}
	mark, _ := os.ReadFile(filepath.Join(dir, markName))
	return string(mark)
}

// markClone returns the clone's mark, and makes one if there is none.
func markClone(root string) (string, error) {
	dir := gitDir(root)
	if mark := cloneMark(root); mark != "" || dir == "" {
		return mark, nil
	}
	// Creating it exclusively follows no link that an unpacked repository holds.
	file, err := os.OpenFile(filepath.Join(dir, markName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return cloneMark(root), nil
	} else if err != nil {
		return "", err
	}
	mark := rand.Text()
	_, err = file.WriteString(mark)
	return mark, errors.Join(err, file.Close())
}

// gitDir finds the git folder without starting git, which a hook cannot afford.
func gitDir(root string) string {
	dir := filepath.Join(root, ".git")
	if pointer, err := os.ReadFile(dir); err == nil {
		if dir = strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:")); !filepath.IsAbs(dir) {
			dir = filepath.Join(root, dir)
		}
	}
	if _, err := os.Lstat(filepath.Join(dir, "HEAD")); err != nil {
		return ""
	}
	return dir
}
