package cli

import (
	"path/filepath"

	"ralplan/internal/consensus"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/repo"
	"ralplan/internal/tui"
)

func suggest(command, purpose string) tui.Step {
	return tui.Step{Command: "ralplan " + command, Purpose: purpose}
}

// runSteps lists what the user can do with a run now, the likeliest first. The
// path is that of its plan, and absolute.
func runSteps(report planning.Report, path string) []tui.Step {
	cancel := suggest("cancel "+report.Run, "end it")
	status := report.Status
	if status == planning.Waiting && !planning.Hosted(report.Source.Casting) {
		status = planning.Interrupted // at a question to the user
	}
	switch status {
	case planning.Running:
		return []tui.Step{suggest("open "+report.Run, "follow it in the browser"), cancel}
	case planning.Waiting:
		return []tui.Step{suggest("next "+report.Run, "get the open turn"), suggest("submit "+planning.TurnID(report.Source)+" FILE", "answer it")}
	case planning.Paused, planning.Interrupted:
		resume := "resume " + report.Run
		if address := report.Source.Casting.BaseURL; address != "" {
			resume += " --base-url " + quoted(address)
		}
		return []tui.Step{suggest(resume, "go on; no finished turn is taken again"), cancel}
	case planning.Status(plan.Pending), planning.Status(plan.Approved), planning.Status(plan.Invalid), planning.Status(plan.Rejected):
		return planSteps(path, plan.Status(report.Status), report.Consensus)
	default:
	}
	if report.Job == consensus.Reviewing && report.Status == planning.Done && !report.Consensus {
		return []tui.Step{suggest("review "+quoted(relative(path))+" --revise", "take it through the full loop, into a new plan")}
	}
	return []tui.Step{suggest(`"task"`, "plan a change")}
}

// planSteps lists what the user can do with the plan at an absolute path.
func planSteps(path string, status plan.Status, agreed bool) []tui.Step {
	name := quoted(relative(path))
	open, revise := suggest("open "+name, "in a browser"), suggest("revise "+name+` "feedback"`, "change it")
	switch {
	case status == plan.Approved:
		return append(executionSteps(path), handOffSteps(path)...)
	case status == plan.Invalid:
		return []tui.Step{suggest("check "+name, "see why"), revise}
	case status == plan.Rejected:
		return []tui.Step{revise}
	case agreed:
		return []tui.Step{suggest("approve "+name, "say yes"), open, revise}
	}
	return []tui.Step{revise, open, suggest("approve "+name, "accept as is")}
}

func executionSteps(path string) []tui.Step {
	name := quoted(relative(path))
	return []tui.Step{suggest("team "+name, "carry it out, tasks side by side"), suggest("ralph "+name, "or a task at a time")}
}

// handOffSteps are typed into Claude Code, which works from the repository's root.
func handOffSteps(path string) []tui.Step {
	if name, err := filepath.Rel(repo.FindRoot("."), path); err == nil {
		path = filepath.ToSlash(name)
	}
	return []tui.Step{
		{Command: "/oh-my-claudecode:team 3:executor implement " + path, Purpose: "or, in Claude Code, hand it to oh-my-claudecode's team"},
		{Command: "/oh-my-claudecode:ralph implement " + path, Purpose: "or to its ralph"},
	}
}
