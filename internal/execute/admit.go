package execute

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ralplan/internal/approval"
	"ralplan/internal/check"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
	"ralplan/internal/text"
)

// maxListed is how many files a message names.
const maxListed = 20

// Open reads the plan at path, which is absolute, and refuses one that may not run.
func Open(r *repo.Repo, path string) (*Execution, error) {
	e := &Execution{repo: r, path: path}
	var err error
	if e.ledger, err = approval.Open(r); err != nil {
		return nil, err
	}
	if e.text, err = text.ReadFile(path); err != nil {
		return nil, err
	}
	if e.plan, err = plan.Parse(e.text); errors.Is(err, plan.ErrForeign) {
		return nil, refuse("%s is not a ralplan plan, so it cannot have been approved; turn it into one with: ralplan review PLAN --revise", e.name())
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", e.name(), err)
	}
	if err := runnable(e.plan.Draft.Tasks); err != nil {
		return nil, refuse("%s cannot run: %v; `ralplan check` shows what to mend", e.name(), err)
	}
	if r.Head() == "" {
		return nil, errors.New("execution makes commits on a branch, and there is no git commit here to start from; make one (git init, git add, git commit), then approve the plan")
	}
	if reason := e.unapproved(e.text); reason != "" {
		return nil, refuse("%s %s", e.name(), reason)
	}
	return e, nil
}

// Title is the plan's title.
func (e *Execution) Title() string { return e.plan.Draft.Title }

func (e *Execution) unapproved(content string) string {
	switch status := e.ledger.Status(e.path, content); {
	case status == plan.Approved:
		return ""
	case status == plan.Rejected:
		return "was rejected; change it with `ralplan revise`, or say yes after all with `ralplan approve`"
	case e.ledger.Voided(e.path, content):
		return "has changed since it was approved; read it, and approve it again with `ralplan approve`"
	case e.plan.Header.Status == plan.Approved:
		return "is not approved in this checkout, whatever its status line says; read it, and approve it with `ralplan approve`"
	}
	return "is not approved; read it, and approve it with `ralplan approve`"
}

// withdrawn says why no further task may start. A plan file that is gone, as
// when the user switches branches meanwhile, withdraws nothing.
func (e *Execution) withdrawn() string {
	content, err := text.ReadFile(e.path)
	if err != nil {
		content = e.text
	}
	if plan.Digest(content) != plan.Digest(e.text) {
		return "The plan was edited during the run, so no further step was started."
	}
	if e.ledger.Status(e.path, content) != plan.Approved {
		return "The plan's approval was withdrawn during the run, so no further step was started."
	}
	return ""
}

func (e *Execution) name() string { return e.ledger.Name(e.path) }

// ours reports a file that is no part of any work: the plan, and all of .omc/.
func (e *Execution) ours(path string) bool {
	return path == e.name() || strings.HasPrefix(path, ".omc/")
}

// admitCheckout refuses to start from a commit that lacks what the plan was written against.
func (e *Execution) admitCheckout(ctx context.Context) error {
	uncommitted, err := e.clone.Uncommitted(ctx)
	if err != nil {
		return err
	}
	var edited, cited []string
	citations := plan.Citations(e.text)
	for _, path := range slices.DeleteFunc(uncommitted, e.ours) {
		if slices.ContainsFunc(e.plan.Draft.Tasks, func(t plan.Task) bool { return names(filesOf(t), path) }) {
			edited = append(edited, path)
		} else if slices.ContainsFunc(citations, func(c plan.Citation) bool { return c.Path == path }) {
			cited = append(cited, path)
		}
	}
	if len(edited) > 0 {
		return refuse("the plan changes files that have uncommitted changes:%s\nCommit or stash them, and run this again", indented(edited))
	}
	var gone []string
	for _, change := range check.Changed(ctx, e.repo, e.text) {
		// What a merged task has rewritten is gone by the plan's own doing.
		if change.Gone && !slices.ContainsFunc(e.tasks, func(t *task) bool { return names(t.changed(), change.Citation.Path) }) {
			gone = append(gone, change.Message)
		}
	}
	if len(gone) > 0 {
		return refuse("code that the plan cites is gone:%s\nBring the plan up to date with `ralplan revise`", indented(gone))
	}
	if len(cited) > 0 {
		e.warn("The plan cites files whose uncommitted changes the workers did not see: " + listed(cited) + ".")
	}
	return nil
}

var (
	editableInstall = regexp.MustCompile(`\bpip[\d.]*\s[^;&|]*\binstall\b[^;&|]*\s(-e|--editable)\b|\bsetup\.py\b[^;&|]*\sdevelop\b`)
	ownEnvironment  = regexp.MustCompile(`venv|virtualenv|env[/\\](bin|Scripts)|uv sync`)
)

// admitSetup refuses to have the user's own Python import their project from a
// work tree, where all tasks would test one tree's code, and which is then removed.
func (e *Execution) admitSetup() error {
	setup := e.plan.Draft.Verification.Setup
	if e.Here || !editableInstall.MatchString(setup) || ownEnvironment.MatchString(setup) {
		return nil
	}
	return refuse("the plan's Setup would point your own Python environment at a temporary work tree:\n  %s\n"+
		"Use `ralplan ralph --here`, or have the plan make an environment in the tree, as in `python3 -m venv .venv && .venv/bin/pip install -e .`", setup)
}

// admitHere refuses a checkout in which the user's changes could end up in a task's commit.
func (e *Execution) admitHere(changed []string) error {
	if changed = slices.DeleteFunc(changed, e.ours); len(changed) > 0 {
		return refuse("--here needs a clean checkout, and these have uncommitted changes:%s\nCommit or stash them, or leave out --here", indented(changed))
	}
	return nil
}

func refuse(format string, args ...any) error { return &RefusalError{fmt.Sprintf(format, args...)} }

func shortened(items []string) []string {
	if len(items) <= maxListed {
		return items
	}
	return append(slices.Clone(items[:maxListed]), fmt.Sprintf("and %d more", len(items)-maxListed))
}

func listed(items []string) string { return strings.Join(shortened(items), ", ") }

func indented(items []string) string { return "\n  " + strings.Join(shortened(items), "\n  ") }
