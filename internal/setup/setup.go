// Package setup puts ralplan into a host's files and takes it out again, and
// leaves every other byte of them as it was.
package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"ralplan/internal/atomicfile"
	"ralplan/internal/host"
	"ralplan/internal/text"
)

// Target is where ralplan is set up: for the project at Root, or for the user.
type Target struct {
	Host host.Host
	Root string
	User bool
}

// Action is what happens to a file.
type Action string

// The actions. Keep leaves a file of someone else's where ours would go.
const (
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete"
	Keep   Action = "keep"
)

// Change is one file's change, not yet made.
type Change struct {
	Path   string `json:"path"`
	Action Action `json:"action"`

	content string
}

// editor turns a file's text into what it should be. An absent file is "".
type editor interface {
	install(old string) (string, error)
	remove(old string) (string, error)
}

type file struct {
	path string
	editor
}

// Install lists the changes that set the target up. It writes nothing.
func (t Target) Install() ([]Change, error) {
	files, err := t.files()
	if err != nil {
		return nil, err
	}
	return t.changes(files, editor.install)
}

// Remove lists the changes that take ralplan out of the target. It writes nothing.
func (t Target) Remove() ([]Change, error) {
	files, err := t.files()
	if err != nil {
		return nil, err
	}
	if other, shares := skillSharers[t.Host]; shares && (Target{other, t.Root, t.User}).installed() {
		files = files[1:]
	}
	return t.changes(files, editor.remove)
}

const byteOrderMark = "\uFEFF"

func (t Target) changes(files []file, edit func(editor, string) (string, error)) ([]Change, error) {
	changes := []Change{}
	for _, f := range files {
		old, err := read(f.path)
		if err != nil {
			return nil, err
		}
		body, marked := strings.CutPrefix(old, byteOrderMark)
		edited, err := edit(f.editor, body)
		change := Change{f.path, Update, edited}
		switch {
		case errors.Is(err, errForeign):
			change.Action = Keep
		case err != nil:
			return nil, fmt.Errorf("cannot edit %s: %w; mend it and try again (nothing was changed)", f.path, err)
		case edited == body:
			continue
		case !t.User && leaves(t.Root, f.path):
			return nil, fmt.Errorf("%s is a link out of the project; replace the link, or use --user (nothing was changed)", f.path)
		case dangles(f.path):
			return nil, fmt.Errorf("%s is a link to a file that does not exist; create that file, or remove the link (nothing was changed)", f.path)
		case edited == "":
			change.Action = Delete
		case old == "":
			change.Action = Create
		case marked:
			change.content = byteOrderMark + edited
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// read returns a file's bytes as they are, or "" if there is none.
func read(path string) (string, error) {
	if _, err := text.ReadFile(path); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

// leaves reports whether links lead path out of root, as a cloned repository's may.
func leaves(root, path string) bool {
	for ; path != root && path != filepath.Dir(path); path = filepath.Dir(path) {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			inside, err := filepath.Rel(root, target)
			return err != nil || !filepath.IsLocal(inside)
		}
	}
	return false
}

// dangles reports whether path is a link to nothing, which writing would replace.
func dangles(path string) bool {
	_, notLink := os.Readlink(path)
	_, missing := os.Stat(path)
	return notLink == nil && missing != nil
}

// Apply makes the changes.
func Apply(changes []Change) error {
	for _, change := range changes {
		if err := change.apply(); err != nil {
			return fmt.Errorf("cannot %s %s: %w; mend that, and run the same command again", change.Action, change.Path, err)
		}
	}
	return nil
}

func (c Change) apply() error {
	switch c.Action {
	case Create, Update:
		return atomicfile.Write(c.Path, []byte(c.content))
	case Delete:
		// A link into someone's dotfiles stays a link, to a file that sets nothing.
		if info, err := os.Lstat(c.Path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return atomicfile.Write(c.Path, []byte(map[string]string{".json": "{}\n"}[filepath.Ext(c.Path)]))
		}
		if err := os.Remove(c.Path); err != nil {
			return err
		}
		removeEmptyFolders(filepath.Dir(c.Path))
	case Keep:
	}
	return nil
}

// removeEmptyFolders climbs no higher than the host's own folder, such as .cursor.
func removeEmptyFolders(folder string) {
	for ; folder != os.Getenv("CLAUDE_CONFIG_DIR") && folder != os.Getenv("CODEX_HOME"); folder = filepath.Dir(folder) {
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() || os.Remove(folder) != nil {
			return
		}
		if name := filepath.Base(folder); strings.HasPrefix(name, ".") && name != manifestFolder {
			return
		}
	}
}

// program is how a host starts us: by name if it can, which suits a file that a team shares.
func program() (string, error) {
	if _, err := exec.LookPath("ralplan"); err == nil {
		return "ralplan", nil
	}
	path, err := os.Executable()
	return filepath.ToSlash(path), err
}

// lineEnds gives text the line ends that a file already uses.
func lineEnds(file, text string) string {
	if strings.Contains(file, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}
