// Package tui is everything that knows about the terminal. All text that it is
// given is untrusted: nothing in it can steer the terminal.
package tui

import (
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// Text is set for a pipe as for a classic terminal, and no wider than reads well.
const (
	pipeWidth = 80
	minWidth  = 20
	maxWidth  = 100
)

// screen is what an output can do. It is found without asking the terminal anything.
type screen struct {
	width, height int
	live          bool // the cursor can be moved
	colour        bool
}

func screenOf(w io.Writer) screen {
	s := screen{width: pipeWidth, height: 24}
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return s
	}
	if width, height, err := term.GetSize(int(file.Fd())); err == nil && width > 0 && height > 0 {
		s.width, s.height = min(max(width, minWidth), maxWidth), height
	}
	s.live = os.Getenv("TERM") != "dumb" && enableEscapes(file)
	s.colour = s.live && os.Getenv("NO_COLOR") == ""
	return s
}

// style is a list of SGR parameters. The colours are the basic ones, which
// follow the user's own theme, light or dark.
type style string

const (
	plain   style = ""
	bold    style = "1"
	faint   style = "2"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	blue    style = "34"
	magenta style = "35"
	cyan    style = "36"
)

func (st style) bold() style { return style(strings.TrimSuffix("1;"+string(st), ";")) }

// paint styles words that are already printable.
func (s screen) paint(st style, words string) string {
	if !s.colour || st == plain || words == "" {
		return words
	}
	return "\x1b[" + string(st) + "m" + words + "\x1b[m"
}
