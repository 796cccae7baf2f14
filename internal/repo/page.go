package repo

import (
	"fmt"
	"strconv"
	"strings"

	"ralplan/internal/text"
)

// maxOutput bounds a tool's output, give or take its heading and last line.
const maxOutput = 24 << 10

// page collects lines of output up to maxOutput.
type page struct {
	strings.Builder
	isFull bool
}

// addf adds a line, and reports whether there was room.
func (p *page) addf(format string, args ...any) bool {
	line := fmt.Sprintf(format, args...)
	if p.isFull = p.isFull || p.Len()+len(line) >= maxOutput; !p.isFull {
		p.WriteString(line + "\n")
	}
	return !p.isFull
}

// notef adds a remark of ours, for which there is always room.
func (p *page) notef(format string, args ...any) {
	fmt.Fprintf(p, "("+format+")\n", args...)
}

// around cuts line down to about width bytes near at.
func around(line string, at, width int) string {
	if len(line) <= width {
		return line
	}
	from := max(0, min(at-width/4, len(line)-width))
	part := strings.ToValidUTF8(line[from:from+width], "")
	if from > 0 {
		part = "…" + part
	}
	if from+width < len(line) {
		part += "…"
	}
	return part
}

// oneLine quotes a name that could otherwise forge a line of output.
func oneLine(s string) string {
	if strings.ContainsAny(s, "\n\t") || text.Printable(s) != s {
		return strconv.Quote(s)
	}
	return s
}
