package check

import (
	"fmt"
	"path"
	"strings"

	"ralplan/internal/outline"
)

var fileConflict = Rule{
	Name: "file-conflict",
	Doc:  "A task lists a file outside the repository, creates one that exists, or edits one that is not there yet.",
	own:  true,
	run: func(p *pass) {
		for _, c := range p.cited() {
			switch exists := c.Listed && p.tree.repo.Has(c.Path); {
			case !c.Listed || c.Path == "":
			case isOutside(c.Path) && !strings.HasPrefix(c.Path, "$") || strings.HasPrefix(fold(path.Clean(c.Path)), ".git/"):
				p.report(Error, c.Row, c.Path+" is not a path in the work tree", "give a path from the repository's root; work elsewhere is the approver's to do")
			case c.Intent == outline.Creates && exists:
				p.report(Warning, c.Row, c.Path+" exists already", "write `edit` before it, or choose another name")
			case !exists && c.planned != nil && c.planned.Task != c.Task && len(p.Tasks) <= maxOrdered && !waitsFor(c.Task, c.planned.Task, map[*outline.Task]bool{}):
				// Tasks that run one at a time do so in order; a team runs them at once.
				creator := c.planned.Task
				p.report(certainIf(creator.Line > c.Task.Line), c.Row, fmt.Sprintf("%s is created by %s, on which %s does not depend", c.Path, creator.Name, c.Task.Name),
					fmt.Sprintf("add %s to its `**Depends on:**`, or create the file in an earlier task", creator.ID))
			}
		}
	},
}

// maxOrdered is the most tasks whose order is followed; the count rule has spoken long before.
const maxOrdered = 100

func waitsFor(task, other *outline.Task, seen map[*outline.Task]bool) bool {
	for _, need := range task.DependsOn {
		if need.Task != nil && !seen[need.Task] {
			if seen[need.Task] = true; need.Task == other || waitsFor(need.Task, other, seen) {
				return true
			}
		}
	}
	return false
}
