package markdown

import (
	"bytes"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// Markers past these bounds are text, which keeps reading linear.
const (
	maxNesting = 16  // lists and quotes that one line opens
	maxIndent  = 128 // bytes before a marker
)

// blockParser leaves out inline syntax, which says nothing of a line's kind.
var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(parser.NewHTMLBlockParser(), 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	))
})

// mask returns the source as the block parser should see it, with every offset
// kept: no byte-order mark, front matter or carriage returns.
func (ls Lines) mask(size int) []byte {
	masked := bytes.Repeat([]byte{'\n'}, size+1)
	for i, line := range ls {
		if line.Kind == FrontMatter {
			continue
		}
		end := line.Offset + copy(masked[line.Offset:], line.Raw)
		if i+1 < len(ls) && ls[i+1].Offset == end+2 {
			masked[end] = ' '
		}
		// Pasting and input methods leave wide spaces after a heading's marks.
		if title := strings.TrimLeft(line.Raw, "#"); title != line.Raw {
			if space, size := utf8.DecodeRuneInString(title); unicode.Is(unicode.Zs, space) {
				copy(masked[end-len(title):], strings.Repeat(" ", size))
			}
		}
		rest := line.Raw
		for depth := 0; ; depth++ {
			rest = strings.TrimLeft(rest, " \t")
			marker := len(listMarker(rest))
			if strings.HasPrefix(rest, ">") {
				marker = 1
			}
			if marker == 0 {
				break
			}
			if depth == maxNesting || len(line.Raw)-len(rest) > maxIndent {
				masked[end-len(rest)] = 'x'
				break
			}
			rest = rest[marker:]
		}
	}
	return masked
}

// listMarker returns the "-" or "2." with which s opens a list item.
func listMarker(s string) string {
	digits := len(s) - len(strings.TrimLeft(s, "0123456789"))
	signs := "-*+"
	if digits > 0 {
		signs = ".)"
	}
	if digits > 9 || digits == len(s) || !strings.Contains(signs, s[digits:digits+1]) {
		return ""
	}
	if rest := s[digits+1:]; rest != "" && rest[0] != ' ' && rest[0] != '\t' {
		return ""
	}
	return s[:digits+1]
}

// CutMarkers splits s after its indentation and the list markers that open it.
func CutMarkers(s string) (markers, rest string) {
	rest = strings.TrimLeft(s, " \t")
	for marker := listMarker(rest); marker != "" && marker != rest; marker = listMarker(rest) {
		rest = strings.TrimLeft(rest[len(marker):], " \t")
	}
	return s[:len(s)-len(rest)], rest
}

type classifier struct {
	lines     Lines
	inComment bool // raw HTML has opened a comment, which only raw HTML can close
}

func (ls Lines) classify(masked []byte) {
	if len(ls) > 0 {
		(&classifier{lines: ls}).children(blockParser().Parse(masked), 0, false)
	}
}

func (c *classifier) at(offset int) *Line {
	after := sort.Search(len(c.lines), func(i int) bool { return c.lines[i].Offset > offset })
	return &c.lines[max(after-1, 0)]
}

func (c *classifier) mark(line *Line, kind Kind, level int) {
	if c.inComment {
		kind = Hidden
	}
	line.Kind, line.Level = kind, level
}

// children marks the lines below parent. What is quoted is only text, since a
// quotation is not the document's own structure.
func (c *classifier) children(parent ast.Node, depth int, quoted bool) {
	for node := range parent.Children() {
		switch node := node.(type) {
		case *ast.Blockquote:
			c.children(node, depth, true)
		case *ast.List:
			c.children(node, depth, quoted)
		case *ast.ListItem:
			if quoted {
				c.children(node, depth, true)
				continue
			}
			if line := c.at(node.Pos()); line.Kind == Blank {
				c.mark(line, Item, depth+1)
				line.Marker = listMarker(line.Text)
				line.Text = strings.TrimSpace(line.Text[len(line.Marker):])
			}
			c.children(node, depth+1, false)
		case *ast.Heading:
			c.heading(node, depth, quoted)
		case *ast.Paragraph:
			for _, segment := range node.Source() {
				c.text(c.at(segment.Start), depth)
			}
		case *ast.CodeBlock:
			c.code(node, depth)
		case *ast.HTMLBlock:
			for _, segment := range node.Value.Segments() {
				c.html(c.at(segment.Start), depth)
			}
		}
	}
}

func (c *classifier) heading(node *ast.Heading, depth int, quoted bool) {
	first := c.at(node.Pos())
	underlined := node.HeadingKind != ast.HeadingKindATX
	// A rule typed straight under a sentence or a label was not meant as an underline.
	if quoted || first.Kind == Item || underlined && (len(node.Source()) > 1 || strings.Contains(first.Text, "**")) {
		for _, segment := range node.Source() {
			c.text(c.at(segment.Start), depth)
		}
		return
	}
	c.mark(first, Heading, node.Level)
	if !underlined {
		first.Text = strings.TrimSpace(strings.ReplaceAll(strings.TrimLeft(first.Text, "#"), "\u00a0", " "))
	}
}

func (c *classifier) text(line *Line, depth int) {
	switch {
	case line.Kind != Blank:
	case strings.HasPrefix(line.Text, "|"):
		c.mark(line, Row, depth)
	default:
		c.mark(line, Text, depth)
	}
}

func (c *classifier) code(node *ast.CodeBlock, depth int) {
	last := c.at(node.Pos())
	opening := last
	if opening.Kind == Item && listMarker(opening.Text) != "" && node.CodeBlockKind != ast.CodeBlockKindFenced {
		return // the code belongs to an inner item, and the line to the outer one
	}
	for _, segment := range node.Value.Segments() {
		last = c.at(segment.Start)
		c.mark(last, Code, depth)
	}
	if node.CodeBlockKind != ast.CodeBlockKindFenced {
		return
	}
	c.mark(opening, Fence, depth)
	if last.Number < len(c.lines) {
		closing := &c.lines[last.Number]
		if fence, info := CutFence(strings.TrimLeft(closing.Text, "> ")); fence != "" && info == "" {
			c.mark(closing, Fence, depth)
		}
	}
}

func (c *classifier) html(line *Line, depth int) {
	opens, closes := strings.LastIndex(line.Text, "<!--"), strings.LastIndex(line.Text, "-->")
	if strings.HasPrefix(line.Text, "<!--") {
		c.inComment = true
	}
	c.mark(line, Text, depth)
	if opens >= 0 || closes >= 0 {
		c.inComment = opens > closes
	}
}
