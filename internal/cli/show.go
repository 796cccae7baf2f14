package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"ralplan/internal/approval"
	"ralplan/internal/check"
	"ralplan/internal/comments"
	"ralplan/internal/plan"
	"ralplan/internal/text"
	"ralplan/internal/tui"
)

func newShow(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "show [PLAN]",
		Short: "Print a plan for reading",
		Long: `Print a whole plan, set for the terminal, with its true status and anything that
an approver should be warned of. PLAN is a path, or a name from ralplan list.`,
		Example: "  ralplan show retry-failed-payments",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := a.planPath(args, plan.Pending)
			if err != nil {
				return err
			}
			st, err := a.standing(cmd.Context(), path)
			if errors.Is(err, plan.ErrForeign) {
				return a.showForeign(path)
			} else if err != nil {
				return err
			}
			value := newPlanResult(st)
			value.Text = st.Text
			return result(a, value, func(w io.Writer) { tui.PrintPlan(w, st, value.Next) })
		},
	}
}

func (a *app) showForeign(path string) error {
	content, err := text.ReadFile(path)
	if err != nil {
		return err
	}
	value := planResult{Plan: relative(path), Status: "other format", Text: content, Next: []tui.Step{
		suggest("review "+quoted(relative(path))+" --revise", "make it a plan that can be approved"),
	}}
	return result(a, value, func(w io.Writer) { tui.PrintDocument(w, content, value.Next) })
}

// planResult is a plan under --json.
type planResult struct {
	Plan      string             `json:"plan"`
	Status    plan.Status        `json:"status"`
	Title     string             `json:"title,omitempty"`
	Digest    string             `json:"digest,omitempty"`
	Consensus *bool              `json:"consensus,omitempty"` // unknown unless the plan was read
	Review    string             `json:"review,omitempty"`    // the same in words, with the round
	Commands  []string           `json:"commands,omitempty"`
	Warnings  []string           `json:"warnings,omitempty"`
	Errors    []check.Finding    `json:"errors,omitempty"`
	Comments  []comments.Comment `json:"comments,omitempty"`
	Text      string             `json:"text,omitempty"`
	Next      []tui.Step         `json:"next"`
}

func newPlanResult(st tui.Standing) planResult {
	outlook := st.Status
	if outlook == plan.Pending && len(st.Errors) > 0 {
		outlook = plan.Invalid
	}
	return planResult{
		Plan: st.Name, Status: st.Status, Title: st.Plan.Draft.Title, Digest: st.Digest,
		Consensus: new(st.Plan.Header.Agreed()), Review: st.Plan.Header.Consensus,
		Commands: st.Commands, Warnings: st.Warnings, Errors: st.Errors, Comments: st.Comments,
		Next: planSteps(st.Path, outlook, st.Plan.Header.Agreed()),
	}
}

// standing reads and checks the plan at path.
func (a *app) standing(ctx context.Context, path string) (st tui.Standing, err error) {
	r, err := a.repo()
	if err != nil {
		return st, err
	}
	settings, err := a.settings()
	if err != nil {
		return st, err
	}
	if st.Dossier, err = approval.Prepare(ctx, r, path, check.Options{Off: settings.Check.Off}); err != nil {
		return st, err
	}
	box, err := comments.Open(r.Root(), path)
	if err != nil {
		return st, err
	}
	st.Name = relative(path)
	st.Comments, err = box.Pending()
	return st, err
}
