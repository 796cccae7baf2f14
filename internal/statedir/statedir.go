// Package statedir names the folder, outside every repository, where ralplan
// keeps what a repository must not be able to bring with it.
package statedir

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// For returns the user's state folder for the checkout at root. It may not exist yet.
func For(root string) (string, error) {
	home, err := Home()
	if err != nil {
		return "", err
	}
	return filepath.Join(home, Key(root)), nil
}

// Home returns the folder that holds those of all checkouts.
func Home() (string, error) {
	home, err := stateHome()
	if err != nil {
		return "", fmt.Errorf("there is no folder to keep approvals in (%w); set XDG_STATE_HOME", err)
	}
	return filepath.Join(home, "ralplan"), nil
}

// Key is a short file name that stands for path, however path is reached.
func Key(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	sum := sha256.Sum256([]byte(path))
	return fmt.Sprintf("%x", sum[:8])
}

func stateHome() (string, error) {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	if runtime.GOOS == "windows" {
		return os.UserCacheDir() // %LocalAppData%, which does not roam
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}
