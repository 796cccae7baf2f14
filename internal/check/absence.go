package check

import (
	"path"
	"slices"
	"strings"

	"ralplan/internal/git"
	"ralplan/internal/markdown"
	"ralplan/internal/outline"
	"ralplan/internal/repo"
	"ralplan/internal/text"
)

// This file holds the innocent reasons for which a path is not in the repository.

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
	// "project/main.go" may be the main.go at the top, under the name of its author's folder.
	if len(parts) == 2 && !p.tree.folders()[parts[0]] && p.tree.repo.Has(path.Base(c.Path)) {
		return false
	}
	// "example.com:443", "Node.js" and "config.retries" are no files.
	known := p.tree.hasExtension(c.Path)
	if len(parts) == 1 {
		return known && (c.Line > 0 || !libraryName().MatchString(parts[0]))
	}
	return known && !hostName().MatchString(parts[0]) || c.Line > 0 && p.tree.folders()[parts[0]]
}

// hasExtension reports whether a path ends as files do, here or anywhere.
func (t *tree) hasExtension(written string) bool {
	extension := path.Ext(baseName(written))
	return extension != "" && (extension == ".md" || t.extensions()[extension] || repo.IsCode(extension) || isSettings(extension))
}

var (
	libraryName = text.Pattern(`^(?:node|next|nuxt|vue|react|three|chart|d3|express|nest|angular|ember|alpine|solid|p5|pdf|video|highlight|day|moment)\.js$`)
	hostName    = text.Pattern(`\.(?:com|org|net|io|dev|in)$`)
)

// isStranger reports whether nothing ties a missing path to this repository.
// Many projects have a src, so a path that is only cited needs all its folders here.
func (p *pass) isStranger(c cited) bool {
	if !isDeep(c.Path) {
		_, near := p.tree.nearest(c.Path)
		return !near
	}
	folders := strings.Split(fold(path.Dir(c.Path)), "/")
	if c.Intent == outline.Edits || c.Task != nil {
		folders = folders[:1]
	}
	return !p.tree.extensions()[fold(path.Ext(c.Path))] || slices.ContainsFunc(folders, func(name string) bool { return !p.tree.folders()[name] })
}

// ignored returns the paths that git ignores: built on their author's machine, and absent from a fresh checkout.
func (p *pass) ignored(missing []cited) map[string]bool {
	ignored := map[string]bool{}
	if !p.tree.repo.IsGit() {
		return ignored
	}
	var paths strings.Builder
	for _, c := range missing {
		paths.WriteString("./" + c.Path + "\x00")
	}
	cmd := git.Command(p.ctx, p.tree.repo.Root(), "check-ignore", "--no-index", "--stdin", "-z")
	cmd.Stdin = strings.NewReader(paths.String())
	listed, _ := cmd.Output() // it fails when it ignores none
	for _, name := range git.Fields(string(listed)) {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	return ignored
}

// hint is the first place where a plan shows a file without saying what becomes of it.
type hint struct {
	row  int
	adds bool          // its line adds something, which may be the file
	task *outline.Task // nil in a block of code, such as a tree of files, and in a plan with no tasks
}

func (h hint) mayPrecede(c cited) bool { return h.task == nil || h.row < c.Row && h.task != c.Task }

// perhapsCreated returns, by name, the files that a plan may create without saying so.
func (p *pass) perhapsCreated() map[string]hint {
	hints := map[string]hint{}
	for _, m := range slices.Backward(p.Mentions) {
		if (m.Task != nil || p.Tasks == nil) && m.Line == 0 && m.Intent == outline.Unsaid {
			hints[baseName(m.Path)] = hint{row: m.Row, task: m.Task}
			if m.Hint != outline.Plain && m.Adds {
				hints[baseName(m.Path)] = hint{row: m.Row, adds: true}
			}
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
