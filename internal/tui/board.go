package tui

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"ralplan/internal/prose"
	"ralplan/internal/text"
)

const frameTime = 100 * time.Millisecond

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// Board shows work under way: in a terminal as lines that change in place, each
// with a running clock, and elsewhere as a plain line for each change. It never
// touches the terminal's input or modes, so Ctrl-C works as ever. It is safe for
// concurrent use.
type Board struct {
	out *os.File

	mu     sync.Mutex
	screen screen
	rows   []row
	drawn  bool
	frames *time.Timer // pending while there are live rows
}

type row struct {
	key    string
	line   string // printable, and perhaps painted
	detail string // a second line, which only a terminal gets
	since  time.Time
}

// NewBoard returns a Board that writes to w.
func NewBoard(w *os.File) *Board { return &Board{out: w, screen: screenOf(w)} }

// Set shows line as the state of the work named key. Its clock starts with the
// first line, and an empty line takes it off the board.
func (b *Board) Set(key, line string) { b.set(row{key: key, line: prose.OneLine(line)}) }

// Log adds lines that stay.
func (b *Board) Log(line string) { b.log(text.Printable(strings.TrimRight(line, "\n"))) }

// Close takes all work off the board, which leaves the terminal to others. A
// later Set starts it again.
func (b *Board) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.rows = nil
	b.draw("")
}

func (b *Board) set(r row) {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.rows, func(shown row) bool { return shown.key == r.key })
	if i < 0 {
		i, b.rows = len(b.rows), append(b.rows, row{since: time.Now()})
	}
	changed := b.rows[i].line != r.line
	if r.since.IsZero() {
		r.since = b.rows[i].since
	}
	switch b.rows[i] = r; {
	case r.line == "":
		b.rows = slices.Delete(b.rows, i, i+1)
		b.draw("")
	case !b.screen.live && changed:
		b.draw(r.line + "\n")
	case !b.drawn:
		b.draw("")
	}
}

func (b *Board) log(lines string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.draw(lines + "\n")
}

// draw writes what stays, and the live rows below it. The cursor rests above
// the rows, so that erasing them needs no count that a resize could spoil.
func (b *Board) draw(stays string) {
	var frame strings.Builder
	if b.drawn {
		frame.WriteString("\r" + ansi.EraseScreenBelow)
		b.frames.Stop()
	}
	frame.WriteString(stays)
	if b.drawn = b.screen.live && len(b.rows) > 0; b.drawn {
		lines := b.liveLines(screenOf(b.out), time.Now())
		// A terminal may disagree on a character's width, and a wrapped row would be miscounted.
		frame.WriteString(ansi.ResetModeAutoWrap + "\n" + strings.Join(lines, "\n") + ansi.SetModeAutoWrap)
		frame.WriteString(ansi.CursorUp(len(lines)) + "\r")
		b.frames = time.AfterFunc(frameTime, func() {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.draw("")
		})
	}
	_, _ = b.out.WriteString(frame.String())
}

func (b *Board) liveLines(s screen, now time.Time) []string {
	var lines []string
	for _, r := range b.rows {
		elapsed := now.Sub(r.since)
		turning := s.paint(cyan, string(spinner[int(elapsed.Abs()/frameTime)%len(spinner)]))
		clock := "  " + duration(elapsed)
		lines = append(lines, turning+" "+ansi.Truncate(r.line, s.width-3-len(clock), "…")+s.paint(faint, clock))
		if r.detail != "" {
			lines = append(lines, "  "+s.paint(faint, ansi.Truncate(r.detail, s.width-3, "…")))
		}
	}
	return lines[:min(len(lines), max(s.height-2, 1))]
}

// duration reads "42s" or "3m05s".
func duration(d time.Duration) string {
	seconds := int(d.Seconds())
	if seconds < 60 {
		return fmt.Sprintf("%ds", seconds)
	}
	return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
}
