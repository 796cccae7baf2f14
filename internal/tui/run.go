package tui

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"ralplan/internal/consensus"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/text"
)

// PrintRun prints how a run stands, what its approver needs to know, and the next steps.
func PrintRun(w io.Writer, report planning.Report, next []Step) {
	write(w, func(s *sheet) {
		s.apart()
		state := report.Source.State
		offer, drafted := state.Best()
		switch {
		case state.Ending == consensus.Answered && state.Advice != nil:
			s.advice(state.Advice)
		case state.Ending == consensus.Answered:
			s.analysis(state.Analysis)
		case report.Job == consensus.Reviewing && report.Status == planning.Done:
			s.review(report)
		case drafted && report.Plan != "" && report.Source.End != nil && report.Status != planning.Cancelled:
			s.offer(report, offer)
		default:
			s.unfinished(report)
		}
		s.cost(report)
		s.steps(next)
	})
}

func (s *sheet) offer(report planning.Report, offer consensus.Offer) {
	document := planning.Document(report.Source, offer)
	p, _ := plan.Parse(document) // it was composed a moment ago
	s.summary(p, document, plan.Status(report.Status), report.Plan)
	s.findings(report.Findings, false)
	s.list("Checker errors", offer.Errors)
	s.reason(report.Reason)
}

// unfinished adds a run that is under way, has stopped short or was cancelled.
func (s *sheet) unfinished(report planning.Report) {
	task, _, _ := strings.Cut(report.Task, "\n")
	s.line(0, in(bold, clipped(task, 2*s.width-10)))
	where := ""
	if turn, due := report.Source.State.Next(); due {
		where = "the " + turn.Role.Title() + "'s turn"
		if turn.Role == consensus.User {
			where = "your turn"
		} else if report.Job == consensus.Planning {
			where += fmt.Sprintf(" in round %d of %d", report.Rounds, report.MaxRounds)
		}
	}
	s.line(0, badge(string(report.Status)).and(faint, " · "+dotted(where, text.Count(len(report.Turns), "turn")+" done", "run "+report.Run)))
	s.reason(report.Reason)
	if report.Plan != "" {
		s.gap()
		s.line(0, in(plain, "The best plan so far is in "+report.Plan))
	}
	s.findings(report.Findings, false)
}

func (s *sheet) reason(reason string) {
	if reason != "" {
		s.gap()
		first, size := utf8.DecodeRuneInString(reason)
		s.notice(string(unicode.ToUpper(first)) + strings.TrimSuffix(reason[size:], ".") + ".")
	}
}

func (s *sheet) review(report planning.Report) {
	version := report.Source.State.Latest()
	verdict := map[consensus.Verdict]words{
		consensus.Approve: in(green.bold(), "The Critic approves"),
		consensus.Iterate: in(yellow.bold(), "The Critic asks for changes"),
		consensus.Reject:  in(red.bold(), "The Critic rejects the approach"),
	}
	s.line(0, verdict[version.Verdict])
	s.line(2, s.markdown(version.Reason))
	s.list("Checker errors", version.Errors)
	s.findings(report.Findings, true)
	if c := version.Critique; c != nil {
		s.heading("The Architect")
		s.field(2, 11, in(faint, "Objection"), c.Objection)
		s.field(2, 11, in(faint, "Tension"), c.Tension)
		s.field(2, 11, in(faint, "Synthesis"), c.Synthesis)
		for _, violation := range c.Violations {
			s.field(2, 11, in(faint, "Violation"), violation)
		}
	}
}

var severityStyles = map[consensus.Severity]style{consensus.Critical: red, consensus.Major: yellow}

// findings adds the open blockers in full, and then the rest. Unless it is to be
// thorough, a closed blocker gets its fate alone, and the notes are only counted.
func (s *sheet) findings(findings []planning.FindingReport, thorough bool) {
	if len(findings) > 0 {
		s.heading("Findings")
	}
	notes := 0
	for _, open := range []bool{true, false} {
		for _, f := range findings {
			switch {
			case f.Open != open:
			case thorough || f.Severity.Blocks():
				s.finding(f, open || thorough)
			default:
				notes++
			}
		}
	}
	if notes > 0 {
		s.line(2, in(faint, "• "+text.Count(notes, "minor finding")+", in the plan's Review section"))
	}
}

func (s *sheet) finding(f planning.FindingReport, full bool) {
	mark := in(green, "  ✓ ")
	if f.Open {
		mark = in(red, "  ✗ ")
	} else if !f.Severity.Blocks() {
		mark = in(faint, "  • ")
	}
	lead := padded(padded(mark.and(bold, f.ID), 8).and(cmp.Or(severityStyles[f.Severity], faint), string(f.Severity)), 18)
	if !full {
		s.labelled(lead, 2, append(s.markdown(f.Problem), lineBreak).and(faint, f.Outcome))
		return
	}
	s.labelled(lead, 2, s.markdown(f.Problem))
	var evidence []string
	for _, citation := range f.Evidence {
		evidence = append(evidence, citation.String())
	}
	for _, part := range [][2]string{{"Where", f.Place}, {"Cause", f.Cause}, {"Evidence", strings.Join(evidence, ", ")}, {"Fix", f.Fix}} {
		s.field(8, 10, in(faint, part[0]), part[1])
	}
	if dispute, ok := strings.CutPrefix(f.Outcome, "open, disputed: "); ok {
		s.field(8, 10, in(faint, "Disputed"), dispute)
	}
	s.gap()
}
