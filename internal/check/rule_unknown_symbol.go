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
		shown, around := p.namesInCode(), p.namesAround(found.files)
		unknown := slices.DeleteFunc(slices.Clone(found.unknown), func(name outline.Name) bool { return shown[name.Name] })
		few := len(unknown) <= maxGuesses && p.Own == nil
		for _, name := range unknown[:min(len(unknown), maxUnknown)] {
			// What a plan uses may be a library's, and what it removes may be gone already, so that takes a near match, or few such names.
			near, ok := p.nearestSymbol(name.Name, around)
			switch message := markdown.InlineCode(name.Name) + " is nowhere in the repository"; {
			case name.Intent == outline.Unsaid && !few && name.Hint != outline.Within:
			case ok:
				p.report(Warning, name.Row, message, "did you mean "+markdown.InlineCode(near)+"?")
			case name.Intent == outline.Edits || few && !strings.Contains(p.Lines[name.Row-1].Text, "."+name.Name):
				p.report(Warning, name.Row, message, "correct the name, or say which task adds it")
			}
		}
	},
}

// Bounds on the search for near matches.
const (
	maxUnknown    = 50
	maxNearby     = 60 // files
	maxNearbySize = 64 << 10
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

// nearby is the names in the plan's files, then in their folders, then in the rest.
type nearby struct {
	names []string
	in    map[string]string // the first file that holds each
}

func (p *pass) namesAround(named []string) nearby {
	files := slices.DeleteFunc(slices.Clone(named), func(file string) bool { return !repo.IsCode(file) })
	folders := map[string]bool{}
	for _, file := range files {
		folders[path.Dir(file)] = true
	}
	for _, anywhere := range []bool{false, true} {
		for _, file := range p.tree.paths {
			if len(files) < maxNearby && repo.IsCode(file) && folders[path.Dir(file)] != anywhere && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	files = files[:min(len(files), maxNearby)]
	contents := make([]string, len(files))
	if err := p.tree.repo.Scan(p.ctx, files, func(i int, data []byte) bool {
		contents[i] = string(data[:min(len(data), maxNearbySize)])
		return true
	}); err != nil {
		p.err = err
	}
	around := nearby{in: map[string]string{}}
	for i, content := range contents {
		for name := range identifiers(content) {
			if around.in[name] == "" {
				around.in[name], around.names = files[i], append(around.names, name)
			}
		}
	}
	return around
}

// nearestSymbol offers only a name that redaction leaves standing.
func (p *pass) nearestSymbol(name string, around nearby) (string, bool) {
	near, ok := nearestName(name, around.names)
	if !ok {
		return "", false
	}
	s := p.tree.source(around.in[near])
	return near, s != nil && s.linesWith(near) != nil
}
