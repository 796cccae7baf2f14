package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/outline"
	"ralplan/internal/repo"
)

var missingFile = Rule{
	Name: "missing-file",
	Doc:  "The plan edits a file, or cites a line of one, that does not exist and that no task creates.",
	run: func(p *pass) {
		var missing []cited
		strangers := map[string]map[string]bool{} // missing paths, by a first folder that the repository lacks
		for _, c := range p.cited() {
			switch {
			case c.Listed:
				p.checkListed(c)
			case p.takenToExist(c) && p.isMissing(c):
				missing = append(missing, c)
				if first := p.strangeFolder(c.Path); first != "" {
					if strangers[first] == nil {
						strangers[first] = map[string]bool{}
					}
					strangers[first][c.Path] = true
				}
			}
		}
		hinted := p.perhapsCreated(len(missing) > 0)
		for _, c := range missing {
			if first := p.strangeFolder(c.Path); len(strangers[first]) > 1 && p.Own == nil {
				if p.first(first + "/") {
					p.report(Warning, c.Row, fmt.Sprintf("%d files are under %s/, which this repository does not have", len(strangers[first]), first),
						"if they are not another repository's, correct their paths")
				}
			} else if p.first(baseName(c.Path)) {
				hint, ok := hinted[baseName(c.Path)]
				doubt := c.Line == 0 && (c.Intent == outline.Deletes || p.Own != nil || !c.Quoted && !isDeep(c.Path) || ok && hint.mayPrecede(c))
				p.report(certainIf(!doubt), c.Row, c.Path+" does not exist", p.tree.suggest(c.Path, "correct the path, or say which task creates it"))
			}
		}
	},
}

// checkListed holds a Files entry to its path as written, since that is what a worker is given.
func (p *pass) checkListed(c cited) {
	there := len(c.files) == 1 && fold(c.files[0]) == fold(path.Clean(c.Path)) || p.tree.repo.Has(c.Path)
	switch {
	case c.Path == "" || c.Intent == outline.Creates || isOutside(c.Path) || there || c.planned != nil && c.planned.Task != c.Task:
	case strings.Contains(c.Path, "*") && p.tree.matches(c.Path):
	case p.first(baseName(c.Path)):
		p.report(Error, c.Row, c.Path+" does not exist", p.tree.suggest(c.Path, "give its path from the repository's root.")+" If it is new, write `create` before it.")
	}
}

func (p *pass) takenToExist(c cited) bool {
	return c.Line > 0 || (c.Intent == outline.Edits || c.Intent == outline.Deletes) && !c.Link
}

// generated holds the folders whose files are built or installed, and so are in no checkout.
var generated = []string{"node_modules", "dist", "build", "target", "out", "vendor", "site-packages", ".venv", "coverage", ".next", "generated"}

// isMissing leaves out all that merely looks like a path, or could be elsewhere.
func (p *pass) isMissing(c cited) bool {
	if c.files != nil || c.planned != nil || isPattern(c.Path) || strings.HasSuffix(c.Path, "/") || strings.HasPrefix(c.Path, "@") ||
		isOutside(c.Path) || repo.Withheld(c.Path) || p.tree.repo.Has(c.Path) {
		return false
	}
	parts := strings.Split(fold(c.Path), "/")
	if slices.ContainsFunc(parts[:len(parts)-1], func(dir string) bool { return slices.Contains(generated, dir) && !p.tree.folders()[dir] }) {
		return false
	}
	// "example.com:443", "Node.js" and "config.retries" are no files.
	extension := path.Ext(parts[len(parts)-1])
	known := extension != "" && (p.tree.extensions()[extension] || repo.IsCode("x"+extension) || isSettings(extension))
	if len(parts) == 1 {
		return known && (c.Line > 0 || !libraryName().MatchString(parts[0]))
	}
	return known && !hostName().MatchString(parts[0]) || c.Line > 0 && p.tree.folders()[parts[0]]
}

var (
	libraryName = lazy(`^(?:node|next|nuxt|vue|react|three|chart|d3|express|nest|angular|ember|alpine|solid|p5|pdf|video|highlight|day|moment)\.js$`)
	hostName    = lazy(`\.(?:com|org|net|io|dev|in)$`)
)

func (p *pass) strangeFolder(written string) string {
	if first, _, deep := strings.Cut(written, "/"); deep && !p.tree.folders()[fold(first)] {
		return first
	}
	return ""
}

// hint is the first place where a plan shows a file without saying what becomes of it.
type hint struct {
	row  int
	task *outline.Task // nil in a block of code, such as a tree of files
}

func (h hint) mayPrecede(c cited) bool { return h.task == nil || h.row < c.Row && h.task != c.Task }

// perhapsCreated returns, by name, the files that a plan may create without saying so.
func (p *pass) perhapsCreated(needed bool) map[string]hint {
	hints := map[string]hint{}
	if !needed {
		return hints
	}
	for _, m := range slices.Backward(p.Mentions) {
		if m.Task != nil && m.Line == 0 && m.Intent == outline.Unsaid {
			hints[baseName(m.Path)] = hint{m.Row, m.Task}
		}
	}
	for _, line := range p.Body {
		if line.Kind == markdown.Code {
			for word := range strings.FieldsSeq(line.Text) {
				hints[baseName(word)] = hint{}
			}
		}
	}
	return hints
}
