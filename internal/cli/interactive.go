package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/tui"
)

// The final choices, in the order of finalQuestion's options.
const (
	chooseApprove = iota
	chooseTeam
	chooseRalph
	chooseChanges
	chooseReject
	chooseLater
)

func finalQuestion() tui.Question {
	return tui.Question{
		Text: "What should happen to this plan?",
		Options: []tui.Option{
			{Label: "Approve", Hint: "nothing runs yet"},
			{Label: "Approve and run with team", Hint: "tasks side by side"},
			{Label: "Approve and run with ralph", Hint: "a task at a time"},
			{Label: "Request changes", Hint: "it is reviewed again"},
			{Label: "Reject"},
			{Label: "Decide later"},
		},
		// An Enter that was pressed while the models worked must decide nothing.
		Preferred: chooseLater,
	}
}

// endsInChoice reports whether a run has left a plan for the person at the terminal to decide on.
func (a *app) endsInChoice(report planning.Report) bool {
	return report.Status == planning.Status(plan.Pending) && report.Source.State.Terms.Interactive && a.atTerminal() && !planning.Hosted(report.Source.Casting)
}

// choose puts the final choice of an interactive run.
func (a *app) choose(cmd *cobra.Command, report planning.Report) error {
	ctx := cmd.Context()
	runs, err := a.store()
	if err != nil {
		return err
	}
	st, err := a.standing(ctx, runs.Path(report.Plan))
	if err != nil {
		return err
	}
	if st.Refusal() != nil {
		return a.conclude(report, nil)
	}
	tui.PrintOffer(a.stderr, st, report)
	prompter := tui.NewPrompter(a.stdin, a.stderr)
	reply, err := prompter.Ask(ctx, finalQuestion())
	if err != nil {
		return undecided(st, err)
	}
	if reply.Index == chooseChanges {
		feedback, err := prompter.Feedback(ctx)
		if err != nil {
			return undecided(st, err)
		}
		return a.drive(cmd, func(ctx context.Context, d *planning.Driver) (planning.Report, error) {
			d.CastAs(report.Source)
			return d.Start(ctx, planning.Request{Task: feedback, Plan: st.Path, Interactive: true})
		})
	}
	status := st.Status
	switch reply.Index {
	case chooseApprove, chooseTeam, chooseRalph:
		status, err = plan.Approved, a.approve(st)
	case chooseReject:
		status, err = plan.Rejected, a.reject(st.Path)
	}
	if err != nil {
		return err
	}
	if reply.Index == chooseTeam || reply.Index == chooseRalph {
		return a.execute(cmd, st.Path, reply.Index == chooseTeam)
	}
	if a.json {
		report.Status = planning.Status(status)
		err = a.printRun(report)
	} else {
		err = a.printDecision(st, status)
	}
	if status == plan.Rejected || status == plan.Pending && !report.Consensus {
		return errors.Join(err, errNo)
	}
	return err
}
