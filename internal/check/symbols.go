package check

import (
	"maps"
	"slices"
	"strings"

	"ralplan/internal/outline"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
)

// symbols is what the repository says of the names that a plan relies on.
type symbols struct {
	files   []string       // those that the plan names
	unknown []outline.Name // taken to exist, and found nowhere
	changed []changedSymbol
}

// changedSymbol is defined in just one place, which the plan edits.
type changedSymbol struct {
	outline.Name
	uses []plan.Citation // the first in each other file
}

// minSymbol is the length below which a name is too common to search for.
const minSymbol = 5

// findSymbols reads the repository at most once, and only for what the plan's own files leave open.
func (p *pass) findSymbols() symbols {
	var found symbols
	named := map[string]bool{}
	for _, c := range p.cited() {
		if len(c.files) == 1 && !named[c.files[0]] {
			named[c.files[0]], found.files = true, append(found.files, c.files[0])
		}
	}
	names := p.reliedOn()
	if len(names) == 0 {
		return found
	}
	near := p.occurrences(slices.Sorted(maps.Keys(named)), slices.Collect(maps.Keys(names)))
	var open []string
	missing, kinds := false, map[string]bool{}
	for name, mention := range names {
		if at := near[name]; at == nil {
			open, missing = append(open, name), true
		} else if mention.Intent > outline.Uses && len(at.definedIn) == 1 {
			open, kinds[language(at.definedIn[0])] = append(open, name), true
		}
	}
	far := p.occurrences(slices.DeleteFunc(slices.Clone(p.tree.paths), func(file string) bool {
		return named[file] || !missing && !kinds[language(file)] || !repo.IsCode(file) && !isSettings(file)
	}), open)
	for _, name := range open {
		switch here, there := near[name], far[name]; {
		case here == nil && there == nil:
			found.unknown = append(found.unknown, names[name])
		case here != nil && there != nil && len(there.definedIn) == 0:
			uses := slices.DeleteFunc(there.uses, func(use plan.Citation) bool { return language(use.Path) != language(here.definedIn[0]) })
			found.changed = append(found.changed, changedSymbol{names[name], uses})
		}
	}
	slices.SortFunc(found.unknown, func(a, b outline.Name) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(found.changed, func(a, b changedSymbol) int { return strings.Compare(a.Name.Name, b.Name.Name) })
	return found
}

// reliedOn returns the names that the plan edits, deletes or uses, and does not itself bring in.
func (p *pass) reliedOn() map[string]outline.Name {
	names := map[string]outline.Name{}
	created, shown := map[string]bool{}, map[string]bool{}
	add := func(name outline.Name) {
		earlier, seen := names[name.Name]
		if len(name.Name) >= minSymbol && !strings.Contains(name.Name, "$") && !created[name.Name] && (!seen || earlier.Intent <= outline.Uses && name.Intent > outline.Uses) {
			names[name.Name] = name
		}
	}
	for _, name := range p.spokenOf() {
		add(name)
	}
	for _, name := range p.Names {
		switch name.Intent {
		case outline.Creates:
			created[name.Name] = true
			delete(names, name.Name)
		case outline.Unsaid:
			// Our own plans hold no implementation, so most names in them exist. New tests are the exception.
			if p.Own != nil && !strings.HasPrefix(strings.ToLower(name.Name), "test") {
				name.Intent = outline.Uses
				add(name)
			}
			shown[name.Name] = shown[name.Name] || name.Task != nil
		case outline.Uses:
			// A task that showed the name earlier may be the one that adds it.
			if !shown[name.Name] {
				add(name)
			}
		default:
			add(name)
		}
	}
	for _, c := range p.cited() {
		changes := c.Intent == outline.Edits || c.Intent == outline.Deletes
		if c.Line == 0 && c.Anchor != "" {
			c.Symbol = c.Anchor
		}
		switch {
		case len(c.files) == 0 || !repo.IsCode(c.files[0]):
		case c.Symbol != "" && changes:
			add(outline.Name{Name: outline.SymbolOf(c.Symbol), Row: c.Row, Task: c.Task, Intent: c.Intent})
		case c.Symbol != "" && c.Task == nil && c.Intent != outline.Creates:
			add(outline.Name{Name: outline.SymbolOf(c.Symbol), Row: c.Row, Intent: outline.Uses})
		case c.Beside != "" && !c.Guessed && c.source != nil && c.planned == nil && c.source.linesWith(c.Beside) == nil:
			add(outline.Name{Name: c.Beside, Row: c.Row, Intent: outline.Edits})
		case changes && c.source != nil && c.Anchor != "" && c.verdict.holds():
			add(outline.Name{Name: c.source.declaredAt(c.Line), Row: c.Row, Task: c.Task, Intent: c.Intent})
		}
	}
	return names
}

// spokenOf returns the names that a foreign plan first writes as if they were
// there, in its background, or in a task or a line that names a file of code that is.
func (p *pass) spokenOf() []outline.Name {
	if p.Own != nil {
		return nil
	}
	tasks, rows := map[*outline.Task]bool{}, p.Background()
	for _, goal := range p.Goals {
		delete(rows, goal.Line)
	}
	for _, c := range p.cited() {
		if len(c.files) > 0 && repo.IsCode(c.files[0]) {
			tasks[c.Task], rows[c.Row] = c.Task != nil, true
		}
	}
	var names []outline.Name
	seen := map[string]bool{}
	for _, name := range p.Names {
		first := !seen[name.Name]
		seen[name.Name] = true
		setting := name.Name == strings.ToUpper(name.Name) && name.Hint != outline.Within
		if first && name.Intent <= outline.Uses && name.Hint <= outline.Within && (tasks[name.Task] || rows[name.Row]) && !setting && !isTest(name.Name) {
			names = append(names, name)
		}
	}
	return names
}
