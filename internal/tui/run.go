package tui

import (
	"fmt"
	"io"
	"strings"

	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/text"
)

// Step is a command that the user may run next.
type Step struct {
	Command string `json:"command"`
	Purpose string `json:"purpose"`
}

// PrintRun prints how a run stands, what its approver needs to know, and the next steps.
func PrintRun(w io.Writer, report planning.Report, next []Step) {
	var b strings.Builder
	fmt.Fprintf(&b, "Run %s: %s\n", report.Run, report.Status)
	if report.Reason != "" {
		fmt.Fprintln(&b, report.Reason)
	}
	if offer, ok := report.Source.State.Best(); ok && report.Plan != "" {
		draft := plan.ParseBody(offer.Body)
		fmt.Fprintf(&b, "%s\n%s\nBreaks: %s\nCannot be undone: %s\n", draft.Title, report.Plan, draft.Breaks, draft.Irreversible)
	}
	for _, step := range next {
		fmt.Fprintf(&b, "  %s  # %s\n", step.Command, step.Purpose)
	}
	fmt.Fprint(w, text.Printable(b.String()))
}
