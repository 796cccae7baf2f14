package tui

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"ralplan/internal/prose"
)

// piece is printable text in one style.
type piece struct {
	style style
	text  string
}

// lineBreak ends a line. No untrusted text holds one.
var lineBreak = piece{text: "\n"}

// words is a paragraph.
type words []piece

func in(st style, untrusted string) words { return words{{st, prose.OneLine(untrusted)}} }

func (w words) and(st style, untrusted string) words { return append(w, in(st, untrusted)...) }

func (w words) width() int {
	width := 0
	for _, p := range w {
		width += ansi.StringWidth(p.text)
	}
	return width
}

// glyph is what a terminal draws as one character.
type glyph struct {
	piece
	width int
}

func (g glyph) blank() bool { return g.text == " " || g.piece == lineBreak }

// Chinese and Japanese break between any two characters, but never so that a
// line starts or ends with one of these. Korean breaks at spaces.
const (
	neverFirst = "、。，．・：；？！）」』】〉》〕ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ…”’.,:;?!)]%"
	neverLast  = "（「『【〈《〔“‘(["
)

func breaksBetween(before, after glyph) bool {
	unspaced := func(g glyph) bool {
		r, _ := utf8.DecodeRuneInString(g.text)
		return g.width == 2 && !unicode.Is(unicode.Hangul, r)
	}
	return before.text == " " || after.text == " " ||
		(unspaced(before) || unspaced(after)) && !strings.Contains(neverFirst, after.text) && !strings.Contains(neverLast, before.text)
}

// wrap sets a paragraph in painted lines of at most width cells. There is always one.
func (s screen) wrap(paragraph words, width int) []string {
	var glyphs []glyph
	for _, p := range paragraph {
		for rest := p.text; rest != ""; {
			cluster, cells := ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
			glyphs, rest = append(glyphs, glyph{piece{p.style, cluster}, cells}), rest[len(cluster):]
		}
	}
	var lines []string
	for len(lines) == 0 || len(glyphs) > 0 {
		end := lineEnd(glyphs, width)
		lines, glyphs = append(lines, s.paintGlyphs(glyphs[:end])), glyphs[end:]
		for len(glyphs) > 0 && glyphs[0].blank() {
			glyphs = glyphs[1:]
		}
	}
	return lines
}

// seams end the parts of a path or a name.
const seams = "/:_"

// lineEnd counts the glyphs of the first line. A word longer than a line is
// cut, at a seam if it has one.
func lineEnd(glyphs []glyph, width int) int {
	lastBreak, lastSeam, used := 0, 0, 0
	for i, g := range glyphs {
		switch {
		case g.piece == lineBreak:
			return i
		case i == 0:
		case breaksBetween(glyphs[i-1], g):
			lastBreak = i
		case strings.Contains(seams, glyphs[i-1].text):
			lastSeam = i
		}
		if used += g.width; used > width && i > 0 {
			return cmp.Or(lastBreak, lastSeam, i)
		}
	}
	return len(glyphs)
}

func (s screen) paintGlyphs(glyphs []glyph) string {
	for len(glyphs) > 0 && glyphs[len(glyphs)-1].text == " " {
		glyphs = glyphs[:len(glyphs)-1]
	}
	var line, run strings.Builder
	for i, g := range glyphs {
		run.WriteString(g.text)
		if i+1 == len(glyphs) || glyphs[i+1].style != g.style {
			line.WriteString(s.paint(g.style, run.String()))
			run.Reset()
		}
	}
	return line.String()
}
