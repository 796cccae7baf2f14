package mcp

import (
	"cmp"
	"fmt"
	"strings"

	"ralplan/internal/consensus"
	"ralplan/internal/host"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/store"
	"ralplan/internal/text"
)

// report says how a run stands and what the agent is to do. It holds no text of
// the plan or of a review, since the conversation keeps every word of it.
func (c *call) report(id string) (string, error) {
	report, err := planning.Describe(c.driver.Repo, id)
	if err != nil {
		return "", err
	}
	run := report.Source
	switch report.Status {
	case planning.Running:
		return c.stillRunning(id)
	case planning.Waiting:
		return c.waiting(run)
	case planning.Paused, planning.Interrupted:
		return c.say(id, "%s. %s\nTell the user, and stop. When they say so, resume goes on from here.", report.Status, report.Reason), nil
	case planning.Cancelled, planning.Done:
		return c.say(id, "%s.", report.Status), nil
	}
	return c.say(id, "%s: %s\n%s\n%s", report.Status, report.Plan, outcome(report), c.nextSteps(report)), nil
}

func (c *call) say(id, format string, args ...any) string {
	return strings.Join(append([]string{host.RunHeading + id + ": " + fmt.Sprintf(format, args...)}, c.notes...), "\n")
}

func (c *call) stillRunning(id string) (string, error) {
	run, err := c.driver.Store.Load(id)
	if err != nil {
		return "", err
	}
	return c.say(id, "running. %s.\nCall resume with this run to go on waiting.", underWay(run)), nil
}

func underWay(run *store.Run) string {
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

func (c *call) nextSteps(report planning.Report) string {
	switch plan.Status(report.Status) {
	case plan.Approved:
		return "It may be carried out, when the user asks."
	case plan.Pending:
		how := "by typing approve, reject or cancel"
		if c.Host == "" {
			how = "with `ralplan approve` in a terminal"
		}
		return "Tell the user, and stop. Only they decide, " + how + ". If they want changes, call plan with revise."
	default:
		return "Tell the user, and stop. If they want it changed, call plan with revise."
	}
}

func (c *call) waiting(run *store.Run) (string, error) {
	turn, _ := run.State.Next()
	id := planning.TurnID(run)
	switch turn.Phase {
	case consensus.Interviewing:
		asked := run.State.Questions[run.State.Question()]
		return c.say(run.ID, "a question. Ask the user%s, never answering it yourself, then call answer with turn %s.\n%s\nOptions: %s\nRecommended: %s",
			c.questionUI(), id, text.Line(asked.Question.Question), text.Line(strings.Join(asked.Options, " | ")), text.Line(asked.Recommended)), nil
	case consensus.ShowingDraft:
		name, err := c.driver.Store.SaveDraft(run.ID, run.State.Draft.Body)
		return c.say(run.ID, "the draft is in %s. Give the user that path and ask%s, never choosing for them, then call answer with turn %s.\nOptions: %s | %s | %s",
			name, c.questionUI(), id, consensus.Proceed, consensus.RequestChanges, consensus.SkipReview), err
	}
	agent, prompt := c.Host.Agent(string(turn.Role)), "turn "+id
	if agent == "" {
		prompt = fmt.Sprintf("Call ralplan's brief tool with turn %s and role %s, and do what it says.", id, turn.Role)
	}
	next := c.say(run.ID, "round %d. Start %s in the foreground with the prompt %q.", turn.Round, cmp.Or(agent, "a sub-agent that inherits no history,"), prompt)
	if c.request.Params.Name != host.SubmitTool {
		next += "\nEach agent's last words name the next step: take it, or call resume if they do not."
	}
	return next, nil
}

func (c *call) questionUI() string {
	return map[host.Host]string{host.Claude: " with AskUserQuestion", host.Codex: " with your tool for user input", host.Cursor: " with AskQuestion"}[c.Host]
}
