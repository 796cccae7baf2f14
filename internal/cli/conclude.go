package cli

import (
	"cmp"
	"io"

	"ralplan/internal/consensus"
	"ralplan/internal/planning"
	"ralplan/internal/tui"
)

// conclude prints how a run stands, and turns that into the command's exit status.
func (a *app) conclude(report planning.Report, failure error) error {
	if report.Run == "" {
		return failure
	}
	if failure != nil && !a.json {
		// The cause comes first, so that the way on is the last thing on the screen.
		a.explain(failure)
		report.Reason = ""
	}
	if err := a.printRun(report); err != nil {
		return err
	}
	switch {
	case failure != nil:
		return failure
	case report.Status.Resumable() || report.Status == planning.Running:
		return errPaused
	case report.Consensus || report.Source.State.Ending == consensus.Answered:
		return nil
	}
	return errNo
}

// runResult is a run under --json.
type runResult struct {
	planning.Report
	Next []tui.Step `json:"next"`
	// The replies of a review.
	Verdict   consensus.Verdict    `json:"verdict,omitempty"`
	Architect *consensus.Critique  `json:"architect,omitempty"`
	Critic    *consensus.Judgement `json:"critic,omitempty"`
}

// answerResult is an answered question under --json.
type answerResult struct {
	Run    string               `json:"run"`
	Status planning.Status      `json:"status"`
	Usage  planning.UsageReport `json:"usage"`
	Next   []tui.Step           `json:"next"`
	*consensus.Analysis
	*consensus.Advice
}

func (a *app) printRun(report planning.Report) error {
	state := report.Source.State
	runs, err := a.store()
	if err != nil {
		return err
	}
	path := runs.Path(cmp.Or(report.Plan, report.Source.Start.Source.Path))
	if report.Plan != "" {
		report.Plan = relative(path)
	}
	value := runResult{Report: report, Next: runSteps(report, path)}
	show := func(w io.Writer) { tui.PrintRun(w, report, value.Next) }
	switch {
	case state.Ending == consensus.Answered:
		return result(a, answerResult{report.Run, report.Status, report.Usage, value.Next, state.Analysis, state.Advice}, show)
	case report.Job == consensus.Reviewing && state.Phase == consensus.Done:
		value.Verdict, value.Architect, value.Critic = state.Latest().Verdict, state.Latest().Critique, state.Events[len(state.Events)-1].Judgement
	}
	return result(a, value, show)
}
