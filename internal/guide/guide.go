// Package guide tells a host's agent how a run stands and what to do next. It
// gives no text of the plan or of a review, since the conversation keeps every word.
package guide

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"ralplan/internal/consensus"
	"ralplan/internal/host"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/repo"
	"ralplan/internal/store"
	"ralplan/internal/text"
)

// heading opens every report, before the run's id.
const heading = "ralplan run "

// RunIn returns the run that a tool's result reports on, or "".
func RunIn(result string) string {
	_, rest, _ := strings.Cut(result, heading)
	id, _, _ := strings.Cut(rest, ":")
	return id
}

// Meant returns the run that an agent means: the one that it names, by its id or
// by a turn's, or else the only unfinished one, or else the latest.
func Meant(runs store.Store, name string) (string, error) {
	if name != "" {
		return planning.RunOfTurn(name), nil
	}
	ids, err := runs.Unfinished()
	if len(ids) > 1 {
		return "", fmt.Errorf("several runs are unfinished; name one: %s", strings.Join(ids[:min(len(ids), 10)], ", "))
	}
	if len(ids) == 0 {
		ids, err = runs.Runs()
	}
	if len(ids) == 0 {
		return "", cmp.Or(err, errors.New("there is no run here yet; start one with plan"))
	}
	return ids[0], nil
}

// Next reports on a run.
func Next(r *repo.Repo, h host.Host, id string) (string, error) {
	report, err := planning.Describe(r, id)
	if err != nil {
		return "", err
	}
	switch run := report.Source; report.Status {
	case planning.Running:
		return StillRunning(run), nil
	case planning.Waiting:
		return waiting(store.Open(r.Root()), h, run)
	case planning.Paused, planning.Interrupted:
		return say(id, "%s. %s\nTell the user, and stop. When they say so, resume goes on from here.", report.Status, report.Reason), nil
	case planning.Cancelled, planning.Done:
		return say(id, "%s.", report.Status), nil
	}
	return say(id, "%s: %s\n%s\n%s", report.Status, report.Plan, outcome(report), nextSteps(h, plan.Status(report.Status))), nil
}

func say(id, format string, args ...any) string {
	return heading + id + ": " + fmt.Sprintf(format, args...)
}

// StillRunning reports on a run that is known to be under way.
func StillRunning(run *store.Run) string {
	return say(run.ID, "running. %s.\nCall resume with this run to go on waiting.", UnderWay(run))
}

// UnderWay names the turn that is being taken.
func UnderWay(run *store.Run) string {
	turn, due := run.State.Next()
	if !due {
		return "Saving the plan"
	}
	return fmt.Sprintf("Round %d of at most %d, %s", turn.Round, run.State.Terms.MaxRounds, turn.Role.Title())
}

func outcome(report planning.Report) string {
	line := fmt.Sprintf("Consensus in round %d, in %s mode.", report.Rounds, report.Mode)
	if !report.Consensus {
		line = "No consensus: " + report.Reason + "."
	}
	if usage := report.Usage; usage.Cost > 0 && !usage.Unpriced {
		line += fmt.Sprintf(" It cost $%.2f at API prices.", usage.Cost)
	}
	return line
}

func nextSteps(h host.Host, status plan.Status) string {
	switch status {
	case plan.Approved:
		return "It may be carried out, when the user asks."
	case plan.Pending:
		how := "by typing approve, reject or cancel, or in another conversation " + h.Skill() + " approve"
		if h == "" {
			how = "with `ralplan approve` in a terminal"
		}
		return "Tell the user, and stop. Only they decide, " + how + ". If they want changes, call plan with revise."
	default:
		return "Tell the user, and stop. If they want it changed, call plan with revise."
	}
}

func waiting(runs store.Store, h host.Host, run *store.Run) (string, error) {
	turn, _ := run.State.Next()
	id := planning.TurnID(run)
	with := map[host.Host]string{host.Claude: " with AskUserQuestion", host.Codex: " with your tool for user input", host.Cursor: " with AskQuestion"}[h]
	switch turn.Phase {
	case consensus.Interviewing:
		asked := run.State.Questions[run.State.Question()]
		return say(run.ID, "a question. Ask the user%s, never answering it yourself, then call answer with turn %s.\n%s\nOptions: %s\nRecommended: %s",
			with, id, text.Line(asked.Question.Question), text.Line(strings.Join(asked.Options, " | ")), text.Line(asked.Recommended)), nil
	case consensus.ShowingDraft:
		name, err := runs.SaveDraft(run.ID, run.State.Draft.Body)
		return say(run.ID, "the draft is in %s. Give the user that path and ask%s, never choosing for them, then call answer with turn %s.\nOptions: %s | %s | %s",
			name, with, id, consensus.Proceed, consensus.RequestChanges, consensus.SkipReview), err
	default:
		agent, prompt := h.Agent(string(turn.Role)), fmt.Sprintf("turn %s, role %s", id, turn.Role)
		start := fmt.Sprintf("Start %s in the foreground with the prompt %q.", agent, prompt)
		if agent == "" {
			start = fmt.Sprintf("Start a sub-agent with no history and the prompt %q, and wait.", "Follow ralplan's brief tool: "+prompt)
		}
		return say(run.ID, "round %d. %s If no next step comes when it ends, call resume.", turn.Round, start), nil
	}
}
