package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ralplan/internal/text"
)

const (
	maxFiles    = 1_000_000
	maxFileSize = 8 << 20
)

// Why a file cannot be read, besides fs.ErrNotExist.
var (
	ErrWithheld = errors.New("withheld: ignored files, key files, .git and .omc are never shown")
	ErrOutside  = errors.New("outside the repository; give a path from its root")
	ErrNotText  = errors.New("not a text file")

	errFolder   = fmt.Errorf("%w: it is a folder", ErrNotText)
	errTooLarge = fmt.Errorf("%w of at most %d MiB", ErrNotText, maxFileSize>>20)
	errTooMany  = fmt.Errorf("there are more than %d files here; run ralplan in the project's own folder, or ignore what is generated", maxFiles)
)

type entry struct {
	path string
	link bool
	blob string // in a commit
}

// index is everything that may be shown, sorted by path.
type index struct {
	entries []entry
	paths   []string
}

func (x *index) find(path string) (entry, bool) {
	i, found := slices.BinarySearch(x.paths, path)
	if !found {
		return entry{}, false
	}
	return x.entries[i], true
}

// under returns the paths below a folder.
func (x *index) under(dir string) []string {
	if dir == "." {
		return x.paths
	}
	from, _ := slices.BinarySearch(x.paths, dir+"/")
	to, _ := slices.BinarySearch(x.paths, dir+string('/'+1))
	return x.paths[from:to]
}

func newIndex(entries []entry) *index {
	x := &index{entries: entries, paths: make([]string, len(entries))}
	for i, file := range entries {
		x.paths[i] = file.path
	}
	return x
}

func (r *Repo) buildIndex() (*index, error) {
	entries, err := r.source.list(context.Background())
	if err != nil {
		return nil, fmt.Errorf("cannot list the files of %s: %w", r.root, err)
	}
	entries = slices.DeleteFunc(entries, func(file entry) bool { return Withheld(file.path) })
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	all := newIndex(slices.CompactFunc(entries, func(a, b entry) bool { return a.path == b.path }))
	return newIndex(slices.DeleteFunc(slices.Clone(all.entries), func(file entry) bool {
		if !file.link {
			return false
		}
		_, err := r.locate(all, file.path)
		return err != nil
	})), nil
}

// Files lists what may be read, sorted and with slashes. The list is made once,
// and the caller must not change it.
func (r *Repo) Files() ([]string, error) {
	x, err := r.index()
	if err != nil {
		return nil, err
	}
	return x.paths, nil
}

// Has reports whether a file or folder exists, even if it is ignored or withheld.
func (r *Repo) Has(path string) bool {
	path, err := r.relative(path)
	return err == nil && r.source.has(path)
}

// locate finds the listed file that a path leads to. Only what is listed is ever
// opened, so no link or other spelling reaches a withheld file.
func (r *Repo) locate(x *index, name string) (entry, error) {
	name, err := r.relative(name)
	if err != nil {
		return entry{}, err
	}
	target, err := r.source.resolve(name)
	if errors.Is(err, fs.ErrNotExist) {
		// Names that came from a Mac have their accents and Hangul in pieces, which nobody types.
		target, err = r.source.resolve(norm.NFD.String(name))
	}
	if err != nil {
		return entry{}, err
	}
	file, found := x.find(target)
	switch {
	case Withheld(name):
		return entry{}, ErrWithheld
	case found && !file.link:
		return file, nil
	case len(x.under(target)) > 0:
		return entry{}, errFolder
	case slices.ContainsFunc(x.paths, func(p string) bool { return strings.EqualFold(p, target) }):
		return entry{}, fs.ErrNotExist // as on a system that tells letter case
	}
	return entry{}, ErrWithheld
}

// relative returns the clean, slashed path from the root.
func (r *Repo) relative(name string) (string, error) {
	if filepath.IsAbs(name) {
		inside, err := filepath.Rel(r.root, name)
		if err != nil {
			return "", ErrOutside
		}
		name = inside
	}
	name = path.Clean(filepath.ToSlash(name))
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", ErrOutside
	}
	return name, nil
}

// readText returns a file's bytes, which may still hold CRs and invalid UTF-8.
func readText(from reader, file entry) ([]byte, error) {
	data, err := from.read(file)
	if err != nil {
		return nil, err
	}
	if isUTF16(data) {
		decoded, err := text.Decode(data)
		if err != nil {
			return nil, ErrNotText
		}
		return []byte(decoded), nil
	}
	if isBinary(data) {
		return nil, ErrNotText
	}
	if bytes.IndexByte(data, '\n') < 0 {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n")) // as old Macs end lines
	}
	return bytes.TrimPrefix(data, []byte("\ufeff")), nil
}

// sniffSize is how far git, too, looks for a NUL.
const sniffSize = 8000

func isBinary(data []byte) bool {
	return bytes.IndexByte(data[:min(len(data), sniffSize)], 0) >= 0 && !isUTF16(data)
}

func isUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}

func readRedacted(from reader, file entry) (string, error) {
	data, err := readText(from, file)
	if err != nil {
		return "", err
	}
	return redactorFor(file.path).text(strings.ReplaceAll(validUTF8(data), "\r\n", "\n")), nil
}

// validUTF8 keeps code readable whose comments are in a legacy encoding.
func validUTF8(data []byte) string {
	return strings.ToValidUTF8(string(data), "\ufffd")
}
