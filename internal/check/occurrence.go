package check

import (
	"bytes"
	"path"
	"slices"

	"ralplan/internal/plan"
	"ralplan/internal/repo"
)

// occurrence is where a name stands in some files.
type occurrence struct {
	definedIn []string
	uses      []plan.Citation
}

func (p *pass) occurrences(files, names []string) map[string]*occurrence {
	if len(names) == 0 {
		return nil
	}
	type hit struct {
		name    string
		line    int // 0 in a comment
		defines bool
	}
	set, hits := newWordSet(names), make([][]hit, len(files))
	err := p.tree.repo.Scan(p.ctx, files, func(i int, data []byte) bool {
		line, counted := 1, 0
		set.each(data, func(start, end int) {
			line, counted = line+bytes.Count(data[counted:start], []byte("\n")), start
			before, after := data[max(0, start-200):start], data[end:min(len(data), end+200)]
			before = before[bytes.LastIndexByte(before, '\n')+1:]
			after, _, _ = bytes.Cut(after, []byte("\n"))
			h := hit{name: string(data[start:end])}
			if !isComment(before) {
				h.line, h.defines = line, repo.IsCode(files[i]) && repo.Defines(string(before), string(after))
			}
			hits[i] = append(hits[i], h)
		})
		return true
	})
	if err != nil {
		p.err = err
	}
	all := map[string]*occurrence{}
	for i, inFile := range hits {
		for _, h := range inFile {
			if all[h.name] == nil {
				all[h.name] = &occurrence{}
			}
			switch at := all[h.name]; {
			case h.defines:
				at.definedIn = append(at.definedIn, files[i])
			case h.line > 0 && (len(at.uses) == 0 || at.uses[len(at.uses)-1].Path != files[i]):
				at.uses = append(at.uses, plan.Citation{Path: files[i], Line: h.line})
			}
		}
	}
	return all
}

func isComment(before []byte) bool {
	before = bytes.TrimSpace(before)
	return bytes.Contains(before, []byte("//")) || len(before) > 0 && (before[0] == '#' || before[0] == '*' || before[0] == '/')
}

// language groups the files that can call one another.
func language(file string) string {
	switch extension := path.Ext(file); extension {
	case ".ts", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".vue", ".svelte":
		return ".js"
	case ".h", ".cc", ".cpp", ".hpp":
		return ".c"
	case ".kt", ".scala":
		return ".java"
	default:
		return extension
	}
}

func isSettings(file string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml", ".toml", ".xml", ".html", ".css", ".conf", ".ini", ".properties"}, path.Ext(file))
}
