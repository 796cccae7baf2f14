package tui

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"ralplan/internal/consensus"
	"ralplan/internal/planning"
	"ralplan/internal/prose"
)

var roleStyles = map[consensus.Role]style{
	consensus.Analyst: cyan, consensus.Planner: blue, consensus.Architect: magenta, consensus.Critic: yellow,
}

// Progress shows a planning run as it goes. It is a planning.Watcher.
type Progress struct {
	board *Board
	turn  planning.Progress // the one under way, if any
}

// NewProgress returns a Progress that writes to out.
func NewProgress(out *os.File) *Progress { return &Progress{board: NewBoard(out)} }

// Update shows the turn under way.
func (p *Progress) Update(turn planning.Progress) {
	p.turn = turn
	activity := cmp.Or(turn.Activity, "on "+turn.Backend)
	if p.board.screen.live {
		activity = cmp.Or(turn.Activity, "thinking")
	}
	rounds := ""
	if turn.MaxRounds > 1 {
		rounds = fmt.Sprintf("round %d of %d", turn.Round, turn.MaxRounds)
	}
	p.board.set(row{
		line: p.label() + prose.OneLine(activity), since: turn.Began,
		detail: prose.OneLine(dotted(Spending(turn.Usage), turn.Backend, rounds)),
	})
}

// Log adds a line that stays. One that sums up the turn under way ends it.
func (p *Progress) Log(line string) {
	s := screenOf(p.board.out)
	gist, ended := "", false
	if p.turn.Role != "" {
		gist, ended = strings.CutPrefix(line, fmt.Sprintf("Round %d  %-9s  ", p.turn.Round, p.turn.Role.Title()))
	}
	switch {
	case !s.live:
		p.board.Log(prose.OneLine(line))
	case ended:
		p.board.Close()
		summary := in(plain, gist)
		if took := time.Since(p.turn.Began); took >= time.Second {
			summary = summary.and(faint, "  "+duration(took))
		}
		const margin = len("x Round 1  Architect  ")
		lines := s.wrap(summary, max(s.width-margin, narrowest))
		p.board.log(s.paint(green, "✓ ") + p.label() + strings.Join(lines, "\n"+strings.Repeat(" ", margin)))
	default:
		p.board.log("  " + strings.Join(s.wrap(in(faint, line), s.width-2), "\n  "))
	}
}

// Close gives the terminal back, until the next Update.
func (p *Progress) Close() { p.board.Close() }

func (p *Progress) label() string {
	s := p.board.screen
	return s.paint(faint, fmt.Sprintf("Round %d", p.turn.Round)) + "  " +
		s.paint(roleStyles[p.turn.Role].bold(), fmt.Sprintf("%-9s", p.turn.Role.Title())) + "  "
}
