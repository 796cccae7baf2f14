package check

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ralplan/internal/outline"
)

var missingFile = Rule{
	Name: "missing-file",
	Doc:  "The plan edits a file, or cites a line of one, that does not exist and that no task creates.",
	run: func(p *pass) {
		var missing []cited
		for _, c := range p.cited() {
			if c.Listed {
				p.checkListed(c)
			} else if takenToExist(c) && p.isMissing(c) && p.first(baseName(c.Path)) {
				missing = append(missing, c)
			}
		}
		if len(missing) == 0 {
			return
		}
		ignored, hints := p.ignored(missing), p.perhapsCreated()
		missing = slices.DeleteFunc(missing, func(c cited) bool { return ignored[c.Path] })
		// Several files with no folder or neighbour here have one cause: they are another project's.
		var strangers []string
		var firstRow int
		for _, c := range missing {
			if p.Own == nil && p.isStranger(c.Path) {
				strangers, firstRow = append(strangers, c.Path), cmp.Or(firstRow, c.Row)
			}
		}
		if len(strangers) > 1 {
			p.report(Warning, firstRow, some(strangers)+" are not in this repository", "unless they are another project's, correct their paths")
			missing = slices.DeleteFunc(missing, func(c cited) bool { return p.isStranger(c.Path) })
		}
		for _, c := range missing {
			hint, hinted := hints[baseName(c.Path)]
			doubt := c.Line == 0 && (c.Intent == outline.Deletes || p.Own != nil || !c.Quoted && !isDeep(c.Path) || hinted && hint.mayPrecede(c))
			p.report(certainIf(!doubt), c.Row, c.Path+" does not exist", p.tree.suggest(c.Path, "correct the path, or say which task creates it"))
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

func takenToExist(c cited) bool {
	return c.Line > 0 || (c.Intent == outline.Edits || c.Intent == outline.Deletes && isDeep(c.Path)) && !c.Link
}
