package tui

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"ralplan/internal/prose"
)

// Option is one answer on offer.
type Option struct{ Label, Hint string }

// Question is something to ask a person.
type Question struct {
	Text    string
	Options []Option
	// Preferred is the option that Enter alone takes.
	Preferred int
	// Own invites an answer in the person's own words. Without it there is none.
	Own string
}

// Reply is the index of an option or, with len(Options), the person's own Words.
type Reply struct {
	Index int
	Words string
}

var errInterrupted = fmt.Errorf("interrupted: %w", context.Canceled)

// Prompter asks a person at a terminal.
type Prompter struct {
	in, out *os.File
	lines   *bufio.Reader
}

// NewPrompter returns a Prompter for a terminal's input and output.
func NewPrompter(in, out *os.File) *Prompter {
	return &Prompter{in: in, out: out, lines: bufio.NewReader(in)}
}

// Ask puts a question. Ctrl-C, or the end of input, is a context.Canceled.
func (p *Prompter) Ask(ctx context.Context, q Question) (Reply, error) {
	p.pose(q.Text)
	if !screenOf(p.out).live {
		return p.askInLines(ctx, q)
	}
	m := &menu{Question: q, screen: screenOf(p.out), at: q.Preferred}
	_, err := tea.NewProgram(m, tea.WithContext(ctx), tea.WithInput(p.in), tea.WithOutput(p.out), tea.WithoutSignalHandler()).Run()
	if err != nil && ctx.Err() == nil {
		return Reply{}, fmt.Errorf("cannot read from the terminal: %w", err)
	}
	if !m.answered {
		return Reply{}, errInterrupted
	}
	reply := Reply{Index: m.at, Words: strings.TrimSpace(string(m.typed))}
	if m.at < len(q.Options) {
		reply.Words = q.Options[m.at].Label
	}
	write(p.out, func(s *sheet) { s.hang(in(cyan, "› "), s.markdown(reply.Words)) })
	return reply, nil
}

// Confirm asks for a yes, which has to be typed: no stray Enter gives one.
func (p *Prompter) Confirm(ctx context.Context, question string) (bool, error) {
	s := screenOf(p.out)
	fmt.Fprint(p.out, "\n"+s.paint(cyan.bold(), "? ")+s.paint(bold, prose.OneLine(question))+" [y/N] ")
	line, err := p.readLine(ctx)
	return strings.EqualFold(line, "y") || strings.EqualFold(line, "yes"), err
}

func (p *Prompter) pose(question string) {
	write(p.out, func(s *sheet) {
		s.painted("")
		s.hang(in(cyan.bold(), "? "), s.styled(bold, prose.Inline(question)))
	})
}

// askInLines asks on a terminal that cannot move its cursor.
func (p *Prompter) askInLines(ctx context.Context, q Question) (Reply, error) {
	invitation := q.Own
	if len(q.Options) > 0 {
		invitation = dotted(fmt.Sprintf("A number, or Enter for %d", q.Preferred+1), q.Own)
	}
	write(p.out, func(s *sheet) {
		for i, o := range q.Options {
			s.hang(in(plain, fmt.Sprintf("  %d. ", i+1)), s.option(o, plain))
		}
	})
	for {
		fmt.Fprint(p.out, invitation+": ")
		line, err := p.readLine(ctx)
		if err != nil {
			return Reply{}, err
		}
		number, _ := strconv.Atoi(line)
		if line == "" {
			number = q.Preferred + 1
		}
		if 1 <= number && number <= len(q.Options) {
			return Reply{number - 1, q.Options[number-1].Label}, nil
		}
		if line != "" && q.Own != "" {
			return Reply{len(q.Options), line}, nil
		}
	}
}

func (p *Prompter) readLine(ctx context.Context) (string, error) {
	read := make(chan string, 1)
	go func() {
		defer close(read)
		if line, err := p.lines.ReadString('\n'); err == nil {
			read <- line
		}
	}()
	select {
	case line, ok := <-read:
		if ok {
			return strings.TrimSpace(line), nil
		}
	case <-ctx.Done():
	}
	fmt.Fprintln(p.out)
	return "", errInterrupted
}

func (s *sheet) option(o Option, st style) words {
	label := s.styled(st, prose.Inline(o.Label))
	if o.Hint == "" {
		return label
	}
	return label.and(faint, "  ("+o.Hint+")")
}
