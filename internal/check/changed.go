package check

import (
	"context"
	"slices"

	"ralplan/internal/outline"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
)

// Change is cited code that is no longer what was planned against.
type Change struct {
	Citation plan.Citation
	Gone     bool
	Message  string
}

// Changed returns the cited code that differs since the plan's base commit, or
// is gone. Code that merely moved has not changed. Without a base that this
// clone has, it can tell only what is gone.
func Changed(ctx context.Context, r *repo.Repo, text string) []Change {
	p, err := newPass(ctx, r, text, Options{})
	if err != nil {
		return nil
	}
	var base *tree
	if p.Own != nil && p.Own.Header.Base != "" {
		if then, err := r.At(p.Own.Header.Base); err == nil {
			base, _ = newTree(then, "")
		}
	}
	var changes []Change
	for _, c := range p.cited() {
		if c.Line == 0 && !c.Listed || c.Intent == outline.Creates || c.planned != nil || !p.first(c.Place()) {
			continue
		}
		switch {
		case len(c.files) == 0:
			if c.Listed && !isPattern(c.Path) && !r.Has(c.Path) || base != nil && base.resolve(c.Path) != nil {
				changes = append(changes, Change{c.Citation, true, c.Path + " is gone"})
			}
		case !c.verdict.holds() && len(c.verdict.found) == 0:
			changes = append(changes, Change{c.Citation, true, c.String() + " is gone"})
		case base != nil && len(c.files) == 1 && differs(c.Citation, base.source(c.files[0]), p.tree.source(c.files[0])):
			changes = append(changes, Change{c.Citation, false, c.String() + " has changed since " + p.Own.Header.Base})
		}
	}
	return changes
}

// differs reports whether the cited lines, and the block that they open, are
// no longer in the file. A citation with no line means the whole file.
func differs(c plan.Citation, then, now *source) bool {
	if then == nil || now == nil {
		return false
	}
	if c.Line == 0 {
		return !slices.Equal(then.whole(), now.whole())
	}
	old, found := then.block(c)
	current, _ := now.block(c)
	// What the base lacks was planned against as uncommitted work.
	return found && !slices.Equal(old, current)
}

func (s *source) block(c plan.Citation) ([]string, bool) {
	if v := s.judge(c, ""); !v.holds() {
		var ok bool
		if c, ok = v.moved(c, s); !ok {
			return nil, false
		}
	}
	return s.Lines(c.Line, max(c.To, s.blockEnd(c.Line))), true
}
