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

var planAnew = suggest(`"task"`, "plan a change")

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
		return []tui.Step{resumeStep(report), cancel}
	case planning.Status(plan.Pending), planning.Status(plan.Approved), planning.Status(plan.Invalid), planning.Status(plan.Rejected):
		return planSteps(path, plan.Status(report.Status), report.Consensus)
	default:
	}
	switch name := quoted(relative(path)); {
	case report.Job != consensus.Reviewing || report.Status != planning.Done:
		return []tui.Step{planAnew}
	case report.Consensus:
		return []tui.Step{suggest("show "+name, "read it, and decide")}
	default:
		return []tui.Step{suggest("review "+name+" --revise", "take it through the full loop, into a new plan")}
	}
}

// resumeStep names the flags without which the run would stop again at once.
func resumeStep(report planning.Report) tui.Step {
	command, casting := "resume "+report.Run, report.Source.Casting
	if casting.BaseURL != "" {
		command += " --base-url " + quoted(casting.BaseURL)
	}
	if casting.Budget > 0 && report.Usage.Cost >= casting.Budget {
		command += " --budget DOLLARS"
	}
	return suggest(command, "go on; no finished turn is taken again")
}

// planSteps lists what the user can do with the plan at an absolute path.
func planSteps(path string, status plan.Status, hasConsensus bool) []tui.Step {
	name := quoted(relative(path))
	open, revise := suggest("open "+name, "in a browser"), suggest("revise "+name+` "feedback"`, "change it")
	switch {
	case status == plan.Approved:
		return append(executionSteps(path), handOffSteps(path)...)
	case status == plan.Invalid:
		return []tui.Step{suggest("check "+name, "see why"), revise}
	case status == plan.Rejected:
		return []tui.Step{revise}
	case hasConsensus:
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
