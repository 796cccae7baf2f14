package repo

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ralplan/internal/text"
)

// toolFolders hold what tools download or generate. Unless git tracks them, they
// count as ignored.
var toolFolders = []string{
	"node_modules", "bower_components", ".venv", "venv", "__pycache__", ".tox", ".mypy_cache", ".pytest_cache",
	".gradle", ".next", ".cache", ".terraform", ".hg", ".svn", ".git", ".omc",
}

// ignoreRule is one line of a .gitignore.
type ignoreRule struct {
	dir, pattern       string // dir is "" or ends in a slash
	negated, isForDirs bool
}

// walk lists a plain folder, honouring its .gitignore files.
func walk(dir string) ([]string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return walkFolder(root.FS(), "", nil, nil)
}

func walkFolder(fsys fs.FS, dir string, rules []ignoreRule, names []string) ([]string, error) {
	children, err := fs.ReadDir(fsys, path.Clean(dir))
	if err != nil && dir == "" {
		return nil, err
	}
	if slices.ContainsFunc(children, func(c fs.DirEntry) bool { return c.Name() == ".gitignore" && c.Type().IsRegular() }) {
		data, err := fs.ReadFile(fsys, dir+".gitignore")
		if err != nil {
			return nil, err
		}
		rules = slices.Concat(rules, parseIgnore(dir, data))
	}
	for _, child := range children {
		name := dir + child.Name()
		switch {
		case len(names) > maxFiles:
			return nil, errTooMany
		case ignored(rules, name, child.IsDir()):
		case !child.IsDir():
			names = append(names, name)
		case !slices.Contains(toolFolders, child.Name()):
			if names, err = walkFolder(fsys, name+"/", rules, names); err != nil {
				return nil, err
			}
		}
	}
	return names, nil
}

func parseIgnore(dir string, data []byte) []ignoreRule {
	content, err := text.Decode(data)
	if err != nil {
		content = validUTF8(data)
	}
	var rules []ignoreRule
	for line := range strings.Lines(content) {
		line = strings.TrimRight(line, " \r\n")
		if line == "" || line[0] == '#' {
			continue
		}
		rule := ignoreRule{dir: dir}
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.isForDirs = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		if strings.HasSuffix(line, "/**") {
			line += "/*" // what a folder holds, not the folder
		}
		rule.pattern = strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(line, "/"), "{", `\{`), "}", `\}`)
		rules = append(rules, rule)
	}
	return rules
}

func ignored(rules []ignoreRule, name string, isDir bool) bool {
	for _, rule := range slices.Backward(rules) {
		if (isDir || !rule.isForDirs) && doublestar.MatchUnvalidated(rule.pattern, strings.TrimPrefix(name, rule.dir)) {
			return !rule.negated
		}
	}
	return false
}
