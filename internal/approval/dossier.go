package approval

import (
	"context"
	"fmt"
	"strings"

	"ralplan/internal/check"
	"ralplan/internal/git"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
	"ralplan/internal/text"
)

// Rights is what an approver is told beside a plan's commands.
const Rights = "These commands will run on this machine with your own rights, outside any sandbox. " +
	"Of your environment they see only path, locale and toolchain settings, and the names in execute.env."

// TaskTrailer marks each commit that execution makes for a task.
const TaskTrailer = "Ralplan-Task"

// Dossier is all that an approver must be told.
type Dossier struct {
	Path, Text, Digest string
	Plan               plan.Plan
	Status             plan.Status
	// Commands is what execution will run. Warnings are whole sentences.
	Commands, Warnings []string
	Errors             []check.Finding

	name string // Path, as a message shows it
}

// Prepare reads and checks the plan at path.
func Prepare(ctx context.Context, r *repo.Repo, path string, o check.Options) (Dossier, error) {
	ledger, err := Open(r)
	if err != nil {
		return Dossier{}, err
	}
	content, err := text.ReadFile(ledger.resolve(path))
	if err != nil {
		return Dossier{}, err
	}
	p, err := plan.Parse(content)
	if err != nil {
		return Dossier{}, fmt.Errorf("%s: %w", ledger.Name(path), err)
	}
	report, err := check.Plan(ctx, r, content, o)
	if err != nil {
		return Dossier{}, err
	}
	if len(report.Errors()) > 0 {
		// A checkout that holds part of the work no longer looks as the plan describes it.
		if before, ok := beforeExecution(ctx, r); ok {
			if earlier, err := check.Plan(ctx, before, content, o); err == nil && len(earlier.Errors()) == 0 {
				r, report = before, earlier
			}
		}
	}
	return Dossier{
		name: ledger.Name(path), Path: path, Text: content, Digest: plan.Digest(content), Plan: p,
		Status:   ledger.Status(path, content),
		Commands: p.Draft.Commands(),
		Warnings: append(reviewWarnings(p, content), driftWarnings(ctx, r, content)...),
		Errors:   report.Errors(),
	}, nil
}

// Refusal is why the plan cannot be approved, or nil if it can.
func (d Dossier) Refusal() error {
	if len(d.Errors) == 0 {
		return nil
	}
	var list strings.Builder
	for _, f := range d.Errors {
		fmt.Fprintf(&list, "  line %d: %s (%s)\n", f.Line, f.Message, f.Rule)
	}
	return fmt.Errorf("%s cannot be approved, since it has %s:\n%sEdit the plan, or have it mended with ralplan revise",
		d.name, text.Count(len(d.Errors), "checker error"), list.String())
}

func reviewWarnings(p plan.Plan, content string) (warnings []string) {
	switch {
	case p.Header.Disputed():
		warnings = append(warnings, fmt.Sprintf("The reviewers did not approve this plan: consensus was %s.", strings.ToLower(p.Header.Consensus)))
	case !p.Header.Agreed():
		warnings = append(warnings, "This plan was not reviewed.")
	}
	if plan.Edited(content) {
		warnings = append(warnings, "This plan was edited after its review: no reviewer has seen this text.")
	}
	return warnings
}

func driftWarnings(ctx context.Context, r *repo.Repo, content string) (warnings []string) {
	for _, change := range check.Changed(ctx, r, content) {
		warnings = append(warnings, change.Message)
	}
	return warnings
}

// beforeExecution returns the commit from which execution began, if the checkout
// is on a branch that execution made.
func beforeExecution(ctx context.Context, r *repo.Repo) (*repo.Repo, bool) {
	if !r.IsGit() {
		return nil, false
	}
	if branch, _ := git.Run(ctx, r.Root(), "branch", "--show-current"); !strings.HasPrefix(branch, "ralplan/") {
		return nil, false
	}
	start, err := git.Run(ctx, r.Root(), "rev-list", "-1", "--invert-grep", "--grep=^"+TaskTrailer+": ", "HEAD", "--")
	if err != nil {
		return nil, false
	}
	before, err := r.At(start)
	return before, err == nil
}
