package repo

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"ralplan/internal/text"
)

const lineWidth = 2000

// Excerpt returns what the read tool prints for lines from to to, and the last
// line that it shows. A to of 0 is the end of the file.
func (r *Repo) Excerpt(path string, from, to int) (excerpt string, last int, err error) {
	if path == "" {
		return "", 0, errors.New("give the path of a file")
	}
	file, err := r.Text(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w; %s", err, r.hint(path))
	}
	if err != nil {
		return "", 0, err
	}
	if from = max(from, 1); to <= 0 || to > file.Len() {
		to = file.Len()
	}
	switch {
	case file.Len() == 0:
		return oneLine(path) + " is empty\n", 0, nil
	case from > to:
		return "", 0, fmt.Errorf("%s has %s; ask for from <= to within them", path, text.Count(file.Len(), "line"))
	}
	var out page
	for last = from - 1; last < to && out.addf("%d\t%s", last+1, around(file.Line(last+1), 0, lineWidth)); {
		last++
	}
	if last < to {
		out.notef("read from %d for the rest", last+1)
	}
	return fmt.Sprintf("%s:%d-%d of %d\n%s", oneLine(path), from, last, file.Len(), out.String()), last, nil
}

// hint offers files of the same name as one that does not exist.
func (r *Repo) hint(missing string) string {
	const maxHints = 3
	files, _ := r.Files()
	var similar []string
	for _, name := range files {
		if len(similar) < maxHints && strings.EqualFold(path.Base(name), path.Base(missing)) {
			similar = append(similar, oneLine(name))
		}
	}
	if similar == nil {
		return "list its folder to see what is there"
	}
	return "did you mean " + strings.Join(similar, " or ") + "?"
}
