package role

import (
	"path"
	"slices"
	"strings"

	"ralplan/internal/plan"
	"ralplan/internal/repo"
	"ralplan/internal/text"
)

// Most of what reviewers look up opens a citation or finds its callers, so a
// brief does both for them.
const (
	shortFile   = 150 // lines; such a file is handed over whole
	linesBefore = 10
	linesAfter  = 40
	maxSymbols  = 8
	// maxConventions bounds one file of conventions, in bytes.
	maxConventions = 32 << 10
)

var conventionFiles = []string{"agents.md", "claude.md", ".claude/claude.md"}

var declaredName = text.Pattern(`\b(?:func|def|function|fn|fun|class|type|struct|interface|trait|enum)\s+(?:\([^)]*\)\s*)?(\w{4,})`)

// conventions returns the project's own rules for coding agents.
func (l *library) conventions() string {
	var texts, seen []string
	for _, file := range l.conventionsIn(".") {
		lines, _ := l.repo.Lines(file)
		content := strings.Join(lines, "\n")
		if slices.Contains(seen, content) {
			continue // one is often a link to the other
		}
		seen = append(seen, content)
		if len(content) > maxConventions {
			content = strings.ToValidUTF8(content[:maxConventions], "") + "\n(read the file for the rest)"
		}
		texts = append(texts, file+":\n"+content)
	}
	return strings.Join(texts, "\n\n")
}

func (l *library) conventionsIn(folders ...string) []string {
	files, _ := l.repo.Files()
	var found []string
	for _, file := range files {
		for _, name := range conventionFiles {
			if cut := len(file) - len(name); cut >= 0 && strings.EqualFold(file[cut:], name) &&
				(cut == 0 || file[cut-1] == '/') && slices.Contains(folders, path.Clean(file[:cut])) {
				found = append(found, file)
			}
		}
	}
	return found
}

// around returns lookups for the code that citations point at.
func (l *library) around(citations []plan.Citation) []repo.Lookup {
	var lookups []repo.Lookup
	for _, c := range citations {
		switch length := l.length(c.Path); {
		case length == 0:
		case length <= shortFile:
			lookups = append(lookups, repo.ReadLookup(c.Path, 0, 0))
		case c.Line > 0:
			lookups = append(lookups, repo.ReadLookup(c.Path, max(c.Line-linesBefore, 1), min(max(c.To, c.Line+linesAfter), length)))
		}
	}
	return lookups
}

// forPlan returns lookups for the code that a plan cites or changes, the users
// of what it changes, and the conventions of the folders that it works in.
func (l *library) forPlan(body string) []repo.Lookup {
	citations := plan.Citations(body)
	var symbols, folders []string
	for _, task := range plan.ParseBody(body).Tasks {
		for _, file := range task.Files {
			citations = append(citations, file.Citation)
			if match := declaredName().FindStringSubmatch(file.Anchor); match != nil && !slices.Contains(symbols, match[1]) {
				symbols = append(symbols, match[1])
			}
			for folder := path.Dir(file.Path); folder != path.Dir(folder); folder = path.Dir(folder) {
				folders = append(folders, folder)
			}
		}
	}
	lookups := l.around(citations)
	for _, name := range symbols[:min(len(symbols), maxSymbols)] {
		lookups = append(lookups, repo.SymbolLookup(name))
	}
	for _, file := range l.conventionsIn(folders...) {
		lookups = append(lookups, repo.ReadLookup(file, 0, 0))
	}
	return lookups
}
