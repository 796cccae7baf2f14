package tui

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"ralplan/internal/approval"
	"ralplan/internal/comments"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/prose"
	"ralplan/internal/text"
)

// Standing is a plan file as it is now.
type Standing struct {
	approval.Dossier
	// Name is the path as the user would type it.
	Name string
	// Comments were written on the review page, and not sent.
	Comments []comments.Comment
}

// PrintPlan prints a whole plan.
func PrintPlan(w io.Writer, st Standing, next []Step) {
	write(w, func(s *sheet) {
		s.masthead(st.Plan, st.Status, st.Name)
		s.warnings(st)
		s.gap()
		s.blocks(untitled(prose.Blocks(st.Text)))
		s.unsent(st.Comments)
		s.steps(next)
	})
}

// PrintDocument prints markdown that is in no format of ours.
func PrintDocument(w io.Writer, document string, next []Step) {
	write(w, func(s *sheet) {
		s.blocks(prose.Blocks(document))
		s.steps(next)
	})
}

// PrintDossier prints all that a person must know before saying yes.
func PrintDossier(w io.Writer, st Standing) {
	write(w, func(s *sheet) {
		s.summary(st.Plan, st.Text, st.Status, st.Name)
		s.fineprint(st)
	})
}

// PrintOffer prints a dossier along with how the run that made the plan went.
func PrintOffer(w io.Writer, st Standing, report planning.Report) {
	write(w, func(s *sheet) {
		s.apart()
		s.summary(st.Plan, st.Text, st.Status, st.Name)
		s.findings(report.Findings, false)
		s.cost(report)
		s.fineprint(st)
	})
}

// PrintDecision confirms a yes or a no.
func PrintDecision(w io.Writer, status plan.Status, name string, next []Step) {
	write(w, func(s *sheet) {
		s.apart()
		s.unwrapped(badge(string(status)).and(faint, " · "+name))
		s.steps(next)
	})
}

var statusStyles = map[string]style{
	string(plan.Approved): green, string(plan.Rejected): red, string(plan.Invalid): red, "running": cyan, "cancelled": faint,
}

func statusStyle(status string) style { return cmp.Or(statusStyles[status], yellow) }

func badge(status string) words { return in(statusStyle(status).bold(), status) }

func (s *sheet) masthead(p plan.Plan, status plan.Status, name string) {
	s.line(0, s.styled(bold, prose.Inline(cmp.Or(p.Draft.Title, name))))
	agreement := cmp.Or(p.Header.Consensus, "not reviewed")
	if p.Header.Agreed() || p.Header.Disputed() {
		agreement = "consensus " + agreement
	}
	if p.Header.Mode == plan.Deliberate {
		agreement += " · deliberate mode"
	}
	s.line(0, badge(string(status)).and(plain, " · "+agreement))
	s.unwrapped(in(faint, name))
}

func untitled(blocks []prose.Block) []prose.Block {
	if len(blocks) > 0 && blocks[0].Kind == prose.Heading && blocks[0].Level == 1 {
		return blocks[1:]
	}
	return blocks
}

// summary adds what breaks, what cannot be undone, what is open or assumed, and the tasks.
func (s *sheet) summary(p plan.Plan, document string, status plan.Status, name string) {
	s.masthead(p, status, name)
	s.section(prose.Blocks(document), plan.HeadingApprove)
	s.tasks(p.Draft.Tasks)
}

func (s *sheet) section(document []prose.Block, name string) {
	if blocks := prose.Section(document, name); len(blocks) > 0 {
		s.heading(name)
		s.blocks(blocks)
	}
}

func (s *sheet) tasks(tasks []plan.Task) {
	if len(tasks) > 0 {
		s.heading("Tasks")
	}
	for _, task := range tasks {
		var earlier []string
		for _, id := range task.DependsOn {
			earlier = append(earlier, strconv.Itoa(id))
		}
		after := ""
		if len(earlier) > 0 {
			after = "after " + strings.Join(earlier, ", ")
		}
		s.hang(in(faint, fmt.Sprintf("  %d. ", task.ID)), s.markdown(task.Title).and(faint, "  "+dotted(text.Count(len(task.Files), "file"), after)))
	}
}

// fineprint comes last, so that it is on the screen when the question is put.
func (s *sheet) fineprint(st Standing) {
	if len(st.Commands) > 0 {
		s.heading("Commands")
		s.line(2, in(plain, approval.Rights))
	}
	for _, command := range st.Commands {
		s.hang(in(faint, "  $ "), in(cyan, command))
	}
	s.unsent(st.Comments)
	s.warnings(st)
}

func (s *sheet) warnings(st Standing) {
	s.gap()
	for _, warning := range st.Warnings {
		s.notice(warning)
	}
	for _, f := range st.Errors {
		s.hang(in(red.bold(), "✗ "), s.markdown(fmt.Sprintf("line %d: %s", f.Line, f.Message)).and(faint, " ("+f.Rule+")"))
	}
}

func (s *sheet) unsent(pending []comments.Comment) {
	var lines []string
	for _, c := range pending {
		lines = append(lines, "**"+cmp.Or(c.Section, "The whole plan")+":** "+c.Text)
	}
	s.list("Your comments, kept but not sent (ralplan open sends them)", lines)
}
