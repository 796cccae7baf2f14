package web

import (
	"fmt"
	"strings"

	"ralplan/internal/consensus"
	"ralplan/internal/plan"
	"ralplan/internal/prose"
	"ralplan/internal/store"
	"ralplan/internal/text"
)

// debate is one run: the first, or a revision.
type debate struct {
	Title   string  `json:"title"`
	Request string  `json:"request"`
	Rounds  []round `json:"rounds,omitempty"`
}

type round struct {
	Number   int               `json:"number"`
	Verdict  consensus.Verdict `json:"verdict"`
	Reason   prose.Spans       `json:"reason"`
	Findings []finding         `json:"findings,omitempty"`
}

type finding struct {
	ID       string             `json:"id"`
	By       string             `json:"by"`
	Severity consensus.Severity `json:"severity"`
	Place    string             `json:"place"`
	Problem  prose.Spans        `json:"problem"`
	Cause    prose.Spans        `json:"cause"`
	Evidence prose.Spans        `json:"evidence"`
	Fix      prose.Spans        `json:"fix"`
	Response prose.Spans        `json:"response"`
	Closure  prose.Spans        `json:"closure"`
	Fate     string             `json:"fate"`
}

// version is a text that can be compared with another.
type version struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	body  string
}

// titles names runs "First plan", "Revision 1" and so on.
func titles(runs []*store.Run) []string {
	names, revisions := make([]string, len(runs)), 0
	for i, run := range runs {
		if names[i] = "First plan"; run.State.Terms.From != nil {
			revisions++
			names[i] = fmt.Sprintf("Revision %d", revisions)
		}
	}
	return names
}

func debates(runs []*store.Run, ink citer) []debate {
	var all []debate
	for i, title := range titles(runs) {
		state := runs[i].State
		d := debate{Title: title, Request: text.Printable(state.Terms.Task)}
		if state.Terms.From != nil {
			d.Request = text.Printable(state.Terms.Feedback)
		}
		for _, v := range state.Versions {
			r := round{Number: v.Round, Verdict: v.Verdict, Reason: ink.line(v.Reason)}
			for _, f := range state.Findings {
				if f.Round == v.Round {
					r.Findings = append(r.Findings, retell(f, ink))
				}
			}
			d.Rounds = append(d.Rounds, r)
		}
		all = append(all, d)
	}
	return all
}

func retell(f consensus.Finding, ink citer) finding {
	var evidence []string
	for _, citation := range f.Evidence {
		evidence = append(evidence, citation.String())
	}
	response := ""
	if f.Response != nil && f.Response.Note != "" {
		response = string(f.Response.Stance) + ": " + f.Response.Note
	}
	fate, _, _ := strings.Cut(f.Fate(), ":") // the grounds have lines of their own
	return finding{
		ID: f.ID, By: f.By.Title(), Severity: f.Severity, Place: text.Printable(f.Place), Fate: fate,
		Problem: ink.line(f.Problem), Cause: ink.line(f.Cause), Evidence: ink.line(strings.Join(evidence, ", ")),
		Fix: ink.line(f.Fix), Response: ink.line(response), Closure: ink.line(f.Reason),
	}
}

// versions lists every reviewed text in order, with the user's own edits between them.
func versions(runs []*store.Run, current string) []version {
	var all []version
	addIfNew := func(v version) {
		if len(all) == 0 || strings.TrimSpace(all[len(all)-1].body) != strings.TrimSpace(v.body) {
			all = append(all, v)
		}
	}
	for i, title := range titles(runs) {
		run := runs[i]
		if from := run.State.Terms.From; from != nil {
			addIfNew(version{run.ID, "Before " + strings.ToLower(title), from.Body})
		}
		for _, v := range run.State.Versions {
			all = append(all, version{fmt.Sprintf("%s.%d", run.ID, v.Round), fmt.Sprintf("%s, round %d", title, v.Round), v.Body})
		}
	}
	if current != "" && (len(runs) == 0 || runs[len(runs)-1].End != nil) {
		addIfNew(version{"file", "The file as it is now", plan.Body(current)})
	}
	return all
}
