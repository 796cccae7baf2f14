package check

import (
	"path"
	"slices"

	"ralplan/internal/outline"
	"ralplan/internal/plan"
)

// cited is a mention with what the repository says of it.
type cited struct {
	outline.Mention
	files   []string // the listed files that it can mean
	source  *source  // for a line citation that can be verified
	verdict verdict
	planned *outline.Mention // where the plan creates it
}

func (p *pass) resolveMentions() []cited {
	created := map[string][]*outline.Mention{}
	for i, m := range p.Mentions {
		// In prose, "add" and "split" are also said of a file that is there.
		if (m.Intent == outline.Creates || p.seemsNew(m)) && (m.Listed || p.Own == nil && !slices.Contains(p.tree.resolve(m.Path), m.Path)) {
			name := baseName(m.Path)
			if len(created[name]) < maxNeighbours {
				created[name] = append(created[name], &p.Mentions[i])
			}
		}
	}
	all := make([]cited, len(p.Mentions))
	for i, m := range p.Mentions {
		c := cited{Mention: m, files: p.tree.resolve(m.Path)}
		for _, creation := range created[baseName(m.Path)] {
			if a, b := fold(bare(m.Path)), fold(bare(creation.Path)); c.planned == nil && (a == b || !m.Listed && (endsIn(a, b) || endsIn(b, a))) {
				c.planned = creation
			}
		}
		if m.Line > 0 {
			c.source, c.verdict = p.tree.judge(c.files, m.Citation, m.Beside)
		}
		// A name a few words away counts only where the file defines it, and elsewhere.
		if c.source != nil && m.Beside == "" && m.Anchor == "" && c.source.definesFar(m.Near, m.Line) {
			c.Beside = m.Near
			c.verdict, c.Numbers = c.source.judge(m.Citation, m.Near), plan.Range{}
		}
		all[i] = c
	}
	return all
}

// seemsNew reports whether a task speaks of making something beside a file that is not there.
func (p *pass) seemsNew(m outline.Mention) bool {
	if m.Intent != outline.Unsaid || m.Line > 0 || m.Task == nil || m.Listed || p.tree.resolve(m.Path) != nil {
		return false
	}
	return m.Hint == outline.MaybeNew || m.Hint == outline.MadeIn
}

// maxMeanings is how many files a short path can mean and still be verified.
const maxMeanings = 8

// judge gives a citation the benefit of the doubt among the files that it can mean.
func (t *tree) judge(files []string, c plan.Citation, beside string) (*source, verdict) {
	if len(files) > maxMeanings {
		return nil, verdict{}
	}
	var best *source
	var closest verdict
	for _, file := range files {
		s := t.source(file)
		if s == nil {
			return nil, verdict{}
		}
		v := s.judge(c, beside)
		if v.holds() {
			return s, v
		}
		if best == nil || len(v.found) > 0 && len(closest.found) == 0 || closest.outOfRange && !v.outOfRange && len(closest.found) == 0 {
			best, closest = s, v
		}
	}
	return best, closest
}

func baseName(written string) string { return fold(path.Base(written)) }
