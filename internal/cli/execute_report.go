package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ralplan/internal/consensus"
	"ralplan/internal/execute"
	"ralplan/internal/text"
	"ralplan/internal/tui"
)

// shownLines is how much of a failed command's output is printed; --json has the rest.
const shownLines = 20

// executionResult is a run of ralph or team under --json.
type executionResult struct {
	execute.Report
	Plan  string     `json:"plan"`
	Error string     `json:"error,omitempty"`
	Next  []tui.Step `json:"next"`
}

// repeated is the command that goes on with this run.
func repeated(cmd *cobra.Command, plan string, team bool) string {
	name := map[bool]string{true: "team", false: "ralph"}[team]
	words := []string{"ralplan", name, quoted(plan)}
	// After --interactive, cmd is a planning command, and only some of its flags carry over.
	target, _, _ := cmd.Root().Find([]string{name})
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch value := flag.Value.String(); {
		case target.Flags().Lookup(flag.Name) == nil || flag.Name == "json" || value == "false":
		case flag.Value.Type() == "bool":
			words = append(words, "--"+flag.Name)
		default:
			words = append(words, "--"+flag.Name, quoted(value))
		}
	})
	return strings.Join(words, " ")
}

func (r executionResult) nextSteps(again string, here bool) []tui.Step {
	branch := quoted(r.Branch)
	diff := tui.Step{Command: fmt.Sprintf("git diff %.7s..%s", r.Base, branch), Purpose: "see the change"}
	merge := tui.Step{Command: "git merge " + branch, Purpose: "take it"}
	if here {
		back := quoted(r.From)
		if r.From == "" {
			back = fmt.Sprintf("--detach %.7s", r.Base)
		}
		merge.Command = "git switch " + back + " && " + merge.Command
	}
	revise := suggest("revise "+quoted(r.Plan)+" "+quoted(r.feedback()), "have the plan changed, or edit it yourself")
	approve := suggest("approve "+quoted(r.Plan), "approve it again")
	resume := tui.Step{Command: again, Purpose: "go on; finished tasks are kept"}
	switch {
	case r.Branch == "":
		return []tui.Step{suggest(`"task"`, "plan another change")}
	case r.Status == execute.Done:
		return []tui.Step{diff, merge}
	case r.Status == execute.Withdrawn:
		return []tui.Step{approve, resume}
	case r.Status != execute.Failed && r.Status != execute.Objected:
		return []tui.Step{resume}
	case slices.ContainsFunc(r.Tasks, func(t execute.TaskReport) bool { return t.Commit != "" }):
		return []tui.Step{diff, revise, approve, resume}
	}
	return []tui.Step{revise, approve, resume}
}

// feedback tells a revision what went wrong.
func (r executionResult) feedback() string {
	var parts []string
	for _, t := range r.Tasks {
		switch {
		case t.Status != execute.Failed:
		case t.Diagnosis != nil:
			parts = append(parts, fmt.Sprintf("Task %d failed. %s", t.ID, t.Diagnosis.Summary))
		case t.Failure != nil:
			parts = append(parts, fmt.Sprintf("Task %d failed. %s", t.ID, t.Failure.Headline()))
		}
	}
	for _, c := range r.Verification {
		if !c.Passed {
			parts = append(parts, "The tasks are done, but this fails: "+c.Command)
		}
	}
	if r.Status == execute.Objected {
		parts = append(parts, "The tasks are done, but the review objects. "+r.Review.Summary)
	}
	return fmt.Sprintf("%.400s", text.Line(text.Printable(strings.Join(parts, " "))))
}

func (r executionResult) print(w io.Writer) {
	var b strings.Builder
	fmt.Fprintf(&b, "\n%s\n\n", r.headline())
	for _, t := range r.Tasks {
		fmt.Fprintf(&b, "  %-11s %-7.7s  %d. %s", t.Status, t.Commit, t.ID, t.Title)
		if t.Attempts > 1 {
			fmt.Fprintf(&b, " (%d attempts)", t.Attempts)
		}
		b.WriteString("\n")
	}
	for _, c := range r.Verification {
		fmt.Fprintf(&b, "  %-11s %-7s  %s\n", map[bool]string{true: "passed", false: "failed"}[c.Passed], "", c.Command)
	}
	for _, t := range r.Tasks {
		if t.Status == execute.Failed {
			writeFailure(&b, fmt.Sprintf("Task %d", t.ID), t.Failure)
		}
		if t.WorkTree != "" {
			fmt.Fprintf(&b, "\nThe files of task %d are kept in %s\n", t.ID, t.WorkTree)
		}
		if t.Status == execute.Failed {
			writeAdvice(&b, fmt.Sprintf("The Architect on task %d", t.ID), t.Diagnosis)
		}
	}
	for _, c := range r.Verification {
		writeFailure(&b, "Verification", c.Failure)
	}
	if r.commandFailed() {
		b.WriteString("\nCommands see only path, locale and toolchain variables; add others with the setting execute.env.\n")
	}
	writeAdvice(&b, "The Architect's review", r.Review)
	if notes := append(r.Doubts(), r.Warnings...); len(notes) > 0 {
		fmt.Fprintf(&b, "\nWorth a look\n  - %s\n", strings.Join(notes, "\n  - "))
	}
	if spent := tui.Spending(r.Usage); spent != "" {
		fmt.Fprintf(&b, "\nThis run: %s\n", spent)
	}
	fmt.Fprint(w, text.Printable(b.String()))
	tui.PrintSteps(w, r.Next)
}

func (r executionResult) commandFailed() bool {
	return slices.ContainsFunc(r.Verification, func(c execute.Check) bool { return !c.Passed }) ||
		slices.ContainsFunc(r.Tasks, func(t execute.TaskReport) bool {
			return t.Status == execute.Failed && t.Failure != nil && t.Failure.Command != ""
		})
}

func (r executionResult) headline() string {
	done := 0
	for _, t := range r.Tasks {
		if t.Status == execute.Done {
			done++
		}
	}
	tally := fmt.Sprintf("%d of %s done, on the branch %s.", done, text.Count(len(r.Tasks), "task"), r.Branch)
	switch {
	case r.Branch == "":
		return "Nothing to do: all the tasks are already merged."
	case r.Status == execute.Done:
		return "Done: " + strings.Replace(tally, " done", "", 1)
	case r.Status == execute.Objected:
		return "The checks pass, but the Architect objects: " + tally
	case r.Status == execute.Failed && done == len(r.Tasks):
		return "The verification failed: " + tally
	case r.Status == execute.Withdrawn:
		return "Stopped: " + tally
	}
	return strings.ToUpper(string(r.Status[:1])) + string(r.Status[1:]) + ": " + tally
}

func writeFailure(b *strings.Builder, name string, f *execute.Failure) {
	if f == nil {
		return
	}
	fmt.Fprintf(b, "\n%s: %s\n", name, f.Headline())
	lines := slices.Collect(strings.Lines(f.Output))
	for _, line := range lines[max(0, len(lines)-shownLines):] {
		fmt.Fprintf(b, "  | %s\n", strings.TrimRight(line, "\n"))
	}
}

func writeAdvice(b *strings.Builder, heading string, advice *consensus.Advice) {
	if advice == nil {
		return
	}
	fmt.Fprintf(b, "\n%s\n  %s\n", heading, text.Line(advice.Summary))
	if approach := advice.Approach; approach != nil {
		fmt.Fprintf(b, "  The approach is %s: %s\n", map[bool]string{true: "wrong", false: "sound"}[approach.Wrong], text.Line(approach.Why))
	}
	if advice.RootCause != "" {
		fmt.Fprintf(b, "  Root cause: %s\n", text.Line(advice.RootCause))
	}
	for _, f := range advice.Findings {
		fmt.Fprintf(b, "  - %s, %s: %s Fix: %s\n", f.Severity, f.Place, text.Line(f.Problem), text.Line(f.Fix))
	}
	for _, r := range advice.Recommendations {
		fmt.Fprintf(b, "  - %s\n", text.Line(r.Action))
	}
}
