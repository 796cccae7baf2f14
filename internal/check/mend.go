package check

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
)

// Fix corrects the line numbers of citations that merely moved, and touches no other byte.
func Fix(r *repo.Repo, text string) string {
	return rewrite(r, text, func(c cited, line string) (plan.Range, string) {
		moved, ok := c.verdict.moved(c.Citation, c.source)
		if !ok || len(c.files) > 1 || c.Numbers.End == 0 {
			return plan.Range{}, ""
		}
		numbers := fmt.Sprint(moved.Line)
		if c.To > 0 {
			numbers += strings.Trim(line[c.Numbers.Start:c.Numbers.End], "0123456789") + fmt.Sprint(moved.To)
		}
		return c.Numbers, numbers
	})
}

// Anchor gives an anchor to each line citation in code that has none.
func Anchor(r *repo.Repo, text string) string {
	return rewrite(r, text, func(c cited, line string) (plan.Range, string) {
		if c.Anchor != "" || !c.Quoted || c.Link || !c.verdict.holds() || len(c.files) > 1 || c.Numbers.End == c.At.End {
			return plan.Range{}, ""
		}
		anchor := c.source.anchorAt(c.Line)
		if anchor == "" || strings.HasPrefix(line[c.At.End:], "](") {
			return plan.Range{}, ""
		}
		return plan.Range{Start: c.At.End, End: c.At.End}, " (" + markdown.InlineCode(anchor) + ")"
	})
}

// rewrite lets change replace a part of the line of each verifiable citation;
// an empty range at 0 changes nothing. A plan that cannot be read comes back
// as it is, and checking it says why.
func rewrite(r *repo.Repo, text string, change func(c cited, line string) (plan.Range, string)) string {
	p, err := newPass(context.Background(), r, text, Options{})
	if err != nil {
		return text
	}
	var b strings.Builder
	done := 0
	for _, c := range p.cited() {
		if c.source == nil || c.planned != nil {
			continue
		}
		line := p.Lines[c.Row-1]
		if at, replacement := change(c, line.Raw); at.End > 0 && line.Offset+at.Start >= done {
			b.WriteString(text[done:line.Offset+at.Start] + replacement)
			done = line.Offset + at.End
		}
	}
	return b.String() + text[done:]
}

// Locate returns the citation with its whole path, at the line where its
// anchor stands. Its error says why it is wrong, with a near match if there is one.
func Locate(r *repo.Repo, c plan.Citation) (plan.Citation, error) {
	t, err := newTree(r, "")
	if err != nil {
		return c, err
	}
	if written, _ := plan.ParseCitation(c.Path); c.Line == 0 {
		c.Path, c.Line, c.To = written.Path, written.Line, written.To
	} else {
		c.Path = written.Path
	}
	files := t.resolve(c.Path)
	switch {
	case len(files) == 0 && c.Path != "" && r.Has(c.Path):
		return c, fmt.Errorf("%s is a folder, or a file that is ignored or withheld; cite a file that can be read", c.Path)
	case len(files) == 0:
		return c, fmt.Errorf("%s does not exist; %s", c.Path, t.suggest(c.Path, "give its path from the repository's root"))
	case len(files) > 1 && (c.Line <= 0 || c.Anchor == "" || len(files) > maxMeanings):
		return c, fmt.Errorf("%s can mean %s; give its path from the repository's root", c.Path, some(files))
	case c.Line <= 0:
		c.Path = files[0]
		return c, nil
	}
	s, v := t.judge(files, c, "")
	if s == nil {
		return c, fmt.Errorf("%s is not a text file, so it has no lines to cite", c.Path)
	}
	c.Path = s.path
	switch moved, ok := v.moved(c, s); {
	case v.holds():
		return c, nil
	case ok:
		return moved, nil
	case v.astray:
		message, fix := s.whyAstray(c, v)
		return c, errors.New(message + "; " + fix)
	}
	return c, errors.New(s.whyOutOfRange(c))
}

func (t *tree) suggest(written, otherwise string) string {
	if near, ok := t.nearest(written); ok {
		return "did you mean " + markdown.InlineCode(near) + "?"
	}
	return otherwise
}
