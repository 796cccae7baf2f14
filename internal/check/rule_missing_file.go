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
	Doc:  "The plan edits, cites or relies on a file that does not exist and that no task creates.",
	run: func(p *pass) {
		var missing, mentioned []cited
		for _, c := range p.cited() {
			switch {
			case c.Listed:
				p.checkListed(c)
			case p.Own == nil && c.Hint == outline.MadeIn && c.files == nil && !isTest(c.Path) && p.misspelt(c):
				mentioned = append(mentioned, c)
			case c.Guessed || !p.isMissing(c):
			case !takenToExist(c):
				mentioned = append(mentioned, c)
			case p.first(baseName(c.Path)):
				missing = append(missing, c)
			}
		}
		missing = append(missing, p.unexplained(mentioned)...)
		if len(missing) == 0 {
			return
		}
		ignored, hints := p.ignored(missing), p.perhapsCreated()
		// Files with no folder or namesake here have one cause: they are another project's.
		var strangers []string
		var firstRow int
		for _, c := range missing {
			hint, hinted := hints[baseName(c.Path)]
			switch {
			case ignored[c.Path]:
			case p.Own == nil && p.isStranger(c):
				strangers, firstRow = append(strangers, c.Path), cmp.Or(firstRow, c.Row)
			default:
				added := hint.adds && p.Own == nil && c.Row > hint.row
				doubt := c.Line == 0 && (c.Intent != outline.Edits || p.Own != nil || !c.Quoted && !isDeep(c.Path) || hinted && hint.mayPrecede(c))
				p.report(certainIf(!added && !doubt), c.Row, c.Path+" does not exist", p.tree.suggest(c.Path, "correct the path, or say which task creates it"))
			}
		}
		if len(strangers) > 0 {
			p.report(Warning, firstRow, "this repository has no "+some(strangers), "unless it is another project's, correct each path")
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

// maxGuesses is how many absent files or names a plan can mention before that is
// plainly its way of bringing in new ones.
const maxGuesses = 3

// unexplained returns the missing files that a plan speaks of as if they were there.
func (p *pass) unexplained(mentioned []cited) []cited {
	unsettled, mayBeNew := p.Unsettled(), map[string]bool{}
	for _, c := range mentioned {
		if c.Hint >= outline.MadeIn || c.Task != nil && isTest(c.Path) && c.amidAdding() {
			mayBeNew[baseName(c.Path)] = true
		}
	}
	var misspelt, others []cited
	for _, c := range mentioned {
		switch {
		case unsettled[c.Row] || c.Hint == outline.Hedged || !p.first(baseName(c.Path)):
		case p.misspelt(c):
			misspelt = append(misspelt, c)
		case p.Own == nil && !mayBeNew[baseName(c.Path)] && p.belongsHere(c):
			others = append(others, c)
		}
	}
	if len(others) > maxGuesses {
		return misspelt
	}
	return append(misspelt, others...)
}

// misspelt reports whether a task names a missing file whose name is close to that of
// one in the same folder. With a word more, such as "test", it is more likely new.
func (p *pass) misspelt(c cited) bool {
	if c.Task == nil || !isDeep(c.Path) || c.Hint == outline.MaybeNew || p.Own != nil && c.amidAdding() {
		return false
	}
	near, found := p.tree.nearest(c.Path)
	return found && path.Dir(near) == path.Dir(c.Path) && len(wordsOf(c.Path)) == len(wordsOf(near))
}

// belongsHere reports whether a missing path would be this repository's: its
// folder is here, or a task names it and it has a near match or a known top folder.
func (p *pass) belongsHere(c cited) bool {
	if isDeep(c.Path) && p.tree.repo.Has(path.Dir(c.Path)) {
		return true
	}
	return c.Task != nil && !p.isStranger(c)
}

// amidAdding reports whether the line, or the title of its task, makes or adds something.
func (c cited) amidAdding() bool { return c.Adds || outline.SpeaksOfCreating(c.Task.Title) }

func isTest(written string) bool {
	return slices.ContainsFunc(wordsOf(path.Base(written)), func(word string) bool { return word == "test" || word == "spec" }) ||
		strings.HasPrefix(written, "test")
}
