package check

import (
	"path"
	"slices"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/outline"
	"ralplan/internal/repo"
)

var unknownSymbol = Rule{
	Name: "unknown-symbol",
	Doc:  "The plan edits or uses a name that is nowhere in the repository, and that it does not add.",
	run: func(p *pass) {
		found := p.symbols()
		if len(found.unknown) == 0 {
			return
		}
		shown, known := p.namesInCode(), p.namesAround(found.files)
		for i, name := range found.unknown {
			if shown[name.Name] || i >= maxUnknown {
				continue
			}
			// What a plan uses may be a library's, and what it removes may be gone already, so that takes a near match as well.
			if near, ok := nearestName(name.Name, known); ok {
				p.report(Warning, name.Row, markdown.InlineCode(name.Name)+" is nowhere in the repository", "did you mean "+markdown.InlineCode(near)+"?")
			} else if name.Intent == outline.Edits {
				p.report(Warning, name.Row, markdown.InlineCode(name.Name)+" is nowhere in the repository", "correct the name, or say which task adds it")
			}
		}
	},
}

// Bounds on the search for near matches.
const (
	maxUnknown = 50
	maxNearby  = 60 // files
)

// namesInCode returns the names in the plan's blocks of code, which may be what it adds.
func (p *pass) namesInCode() map[string]bool {
	names := map[string]bool{}
	for _, line := range p.Body {
		if line.Kind == markdown.Code {
			for name := range identifiers(line.Text) {
				names[name] = true
			}
		}
	}
	return names
}

// namesAround returns the names in the plan's files, then in their folders, then in the rest.
func (p *pass) namesAround(files []*source) []string {
	nearby := slices.Clone(files[:min(len(files), maxNearby)])
	folders := map[string]bool{}
	for _, file := range nearby {
		folders[path.Dir(file.path)] = true
	}
	for _, anywhere := range []bool{false, true} {
		for _, file := range p.tree.paths {
			if len(nearby) < maxNearby && repo.IsCode(file) && folders[path.Dir(file)] != anywhere {
				if s := p.tree.source(file); s != nil && !slices.Contains(nearby, s) {
					nearby = append(nearby, s)
				}
			}
		}
	}
	var names []string
	seen := map[string]bool{}
	for _, s := range nearby {
		for _, name := range s.identifiers() {
			if !seen[name] && (strings.Contains(name, "_") || name != strings.ToLower(name)) {
				seen[name], names = true, append(names, name)
			}
		}
	}
	return names
}
