package check

import (
	"slices"

	"ralplan/internal/markdown"
	"ralplan/internal/outline"
)

var noFileReference = Rule{
	Name: "no-file-reference",
	Doc:  "A task, or the whole plan, names no file to change.",
	run: func(p *pass) {
		named := map[*outline.Task]bool{}
		anywhere, listedApart := false, false
		for _, c := range p.cited() {
			if c.Listed || p.Own == nil && (c.files != nil || c.Quoted && p.tree.isInFolder(c.Path) || p.tree.hasExtension(c.Path) && !libraryName().MatchString(fold(c.Path))) {
				named[c.Task], anywhere = true, true
				if c.Task == nil && p.Lines[c.Row-1].Kind != markdown.Text {
					listedApart = true
				}
			}
		}
		leaves := p.leaves()
		bare := slices.DeleteFunc(slices.Clone(leaves), func(t *outline.Task) bool {
			return named[t] || p.Own == nil && (t.Parent != nil && named[t.Parent] || p.onlyVerifies(t) || p.showsCode(t.Lines) ||
				slices.ContainsFunc(t.Subtasks, func(sub *outline.Task) bool { return named[sub] }))
		})
		switch {
		case p.Own != nil:
			for _, task := range bare {
				p.report(Error, task.Line, task.Name+" names no file",
					"list what it changes, as in \"- **Files:** edit `a.go`, create `b.go`\"; a check that changes nothing belongs under Verification")
			}
		case len(leaves) > 0 && !anywhere:
			p.report(certainIf(!p.showsCode(p.Body) && !slices.ContainsFunc(p.Mentions, func(m outline.Mention) bool { return m.Quoted })), leaves[0].Line, "the plan names no file", "name the files that each task edits, creates or deletes")
		case 2*len(bare) <= len(leaves):
			for _, task := range bare {
				p.report(Warning, task.Line, task.Name+" names no file", "name the files that it edits, creates or deletes")
			}
		case !listedApart && len(bare) > 1:
			p.report(Warning, bare[0].Line, taskNames(bare)+" name no file", "name the files that each edits, creates or deletes")
		}
	},
}

// onlyVerifies tells a task that runs tests from one that writes them, and so has criteria of its own.
func (p *pass) onlyVerifies(t *outline.Task) bool {
	return t.Verifies() && !outline.SpeaksOfCreating(t.Title) && (len(t.Criteria) == 0 || p.Runs(t.Lines...))
}

// showsCode reports whether the lines hold a block of code that is more than commands, and so may name a file.
func (p *pass) showsCode(lines markdown.Lines) bool {
	return slices.ContainsFunc(lines, func(line markdown.Line) bool {
		return line.Kind == markdown.Code && line.Text != "" && !p.Runs(line)
	})
}

func hasCode(lines markdown.Lines) bool {
	return slices.ContainsFunc(lines, func(line markdown.Line) bool { return line.Kind == markdown.Code })
}
