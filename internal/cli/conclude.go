package cli

import (
	"cmp"
	"io"

	"ralplan/internal/consensus"
	"ralplan/internal/plan"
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
		a.notef("ralplan: %v", failure)
		a.explained, report.Reason = true, ""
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
	*consensus.Analysis
	*consensus.Advice
}

func (a *app) printRun(report planning.Report) error {
	state := report.Source.State
	runs, err := a.store()
	if err != nil {
		return err
	}
	subject := relative(runs.Path(cmp.Or(report.Plan, report.Source.Start.Source.Path)))
	if report.Plan != "" {
		report.Plan = subject
	}
	value := runResult{Report: report, Next: nextSteps(report, quoted(subject))}
	show := func(w io.Writer) { tui.PrintRun(w, report, value.Next) }
	switch {
	case state.Ending == consensus.Answered:
		return result(a, answerResult{report.Run, report.Status, report.Usage, state.Analysis, state.Advice}, show)
	case report.Job == consensus.Reviewing && state.Phase == consensus.Done:
		value.Verdict, value.Architect, value.Critic = state.Latest().Verdict, state.Latest().Critique, state.Events[len(state.Events)-1].Judgement
	}
	return result(a, value, show)
}

// nextSteps lists what the user can do with a run now, the likeliest first.
func nextSteps(report planning.Report, path string) []tui.Step {
	step := func(command, purpose string) tui.Step {
		return tui.Step{Command: "ralplan " + command, Purpose: purpose}
	}
	revise := step("revise "+path+` "feedback"`, "change it")
	switch report.Status {
	case planning.Running:
		return []tui.Step{step("open", "follow it in the browser"), step("cancel "+report.Run, "end it")}
	case planning.Waiting:
		return []tui.Step{step("next "+report.Run, "get the open turn"), step("submit "+planning.TurnID(report.Source)+" FILE", "answer it")}
	case planning.Paused, planning.Interrupted:
		resume := "resume " + report.Run
		if address := report.Source.Casting.BaseURL; address != "" {
			resume += " --base-url " + quoted(address)
		}
		return []tui.Step{step(resume, "go on; no finished turn is taken again"), step("cancel "+report.Run, "end it")}
	case planning.Status(plan.Pending):
		if report.Consensus {
			return []tui.Step{step("approve "+path, "say yes"), step("open "+path, "read it in the browser"), revise}
		}
		return []tui.Step{revise, step("open "+path, "read it in the browser"), step("approve "+path, "accept it as it is")}
	case planning.Status(plan.Approved):
		return []tui.Step{step("ralph "+path, "carry it out, a task at a time"), step("team "+path, "or side by side")}
	case planning.Status(plan.Invalid):
		return []tui.Step{step("check "+path, "see what is wrong"), revise}
	case planning.Status(plan.Rejected):
		return []tui.Step{revise}
	}
	if report.Job == consensus.Reviewing && report.Status == planning.Done && !report.Consensus {
		return []tui.Step{step("review "+path+" --revise", "take it through the full loop, into a new plan")}
	}
	return []tui.Step{step(`"task"`, "plan a change")}
}
