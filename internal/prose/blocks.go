// Package prose turns markdown into what a face shows: flat blocks of styled
// spans. It knows bold and code alone. Tags, links, images and HTML comments
// stay the characters that they are, so nothing in a plan can hide or act.
package prose

import (
	"strings"
	"unicode"

	"ralplan/internal/markdown"
	"ralplan/internal/plan"
	"ralplan/internal/text"
)

// Kind is the sort of a block.
type Kind string

// The kinds of block.
const (
	Heading   Kind = "heading"
	Paragraph Kind = "paragraph"
	Item      Kind = "item"
	Code      Kind = "code"
	Table     Kind = "table"
)

// Block is a heading, a paragraph, a list item, a piece of code or a table.
type Block struct {
	Kind Kind `json:"kind"`
	// Level is a heading's, or else the number of list items that hold the block, itself included.
	Level int `json:"level"`
	// Marker is the "2." of a numbered item.
	Marker string `json:"marker,omitempty"`
	// Label is the "Files" of an item that opens with "**Files:**".
	Label string `json:"label,omitempty"`
	Spans Spans  `json:"spans,omitempty"`
	Code  string `json:"code,omitempty"`
	// Rows start with the table's head.
	Rows [][]Spans `json:"rows,omitempty"`
}

// Blocks reads all of a document that follows its front matter.
func Blocks(document string) []Block {
	var blocks []Block
	lines := plan.Lines(document).Body()
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		for end < len(lines) && continues(lines[start], lines[end]) {
			end++
		}
		if block, ok := read(lines[start:end]); ok {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

func continues(first, next markdown.Line) bool {
	switch first.Kind {
	case markdown.Item, markdown.Text:
		return next.Kind == markdown.Text && next.Level == first.Level && !strings.HasPrefix(next.Text, ">")
	case markdown.Row, markdown.Code, markdown.Hidden:
		return next.Kind == first.Kind
	default:
		return false
	}
}

func read(lines markdown.Lines) (Block, bool) {
	first := lines[0]
	block := Block{Level: first.Level}
	switch first.Kind {
	case markdown.Heading:
		block.Kind, block.Spans = Heading, Inline(first.Text)
	case markdown.Text:
		block.Kind, block.Spans = Paragraph, Inline(joined(lines))
	case markdown.Item:
		words := joined(lines)
		if label, rest, ok := markdown.CutBold(words); ok && labelled(words, rest) {
			block.Label, words = text.Printable(label), rest
		}
		if len(first.Marker) > 1 {
			block.Marker = first.Marker
		}
		block.Kind, block.Spans = Item, arrange(block.Label, Inline(words))
	case markdown.Code, markdown.Hidden:
		block.Kind, block.Code = Code, text.Printable(strings.TrimRight(lines.String(), "\n"))
	case markdown.Row:
		block.Kind, block.Rows = Table, rows(lines)
	default:
		// A fence or a rule is left out, unless it says more than a language's name.
		_, info := markdown.CutFence(first.Text)
		block.Kind, block.Spans = Paragraph, Inline(first.Text)
		return block, strings.ContainsFunc(first.Text, unicode.IsLetter) && !isLanguage(info)
	}
	return block, true
}

func isLanguage(info string) bool {
	return info != "" && len(info) <= len("typescript") && !strings.ContainsFunc(info, unicode.IsSpace)
}

// labelled tells "**Files:** a.go" from an item that merely opens in bold.
func labelled(words, rest string) bool {
	opening := strings.TrimRight(strings.TrimSuffix(words, rest), "*_ ")
	return strings.HasSuffix(opening, ":") || strings.HasSuffix(opening, "：")
}

func joined(lines markdown.Lines) string {
	words := make([]string, len(lines))
	for i, line := range lines {
		words[i] = line.Text
	}
	return strings.Join(words, " ")
}

func rows(lines markdown.Lines) [][]Spans {
	var table [][]Spans
	for i, line := range lines {
		if i == 1 && strings.Trim(line.Text, "|-: ") == "" {
			continue
		}
		row := []Spans{}
		for _, cell := range markdown.Cells(line.Text) {
			row = append(row, breakAt(Inline(cell), remedy))
		}
		table = append(table, row)
	}
	return table
}

// Section returns the blocks below the first heading called name, up to the next
// heading of its rank.
func Section(blocks []Block, name string) []Block {
	for i, head := range blocks {
		if head.Kind != Heading || head.Level == 1 || !strings.EqualFold(head.Spans.String(), name) {
			continue
		}
		end := i + 1
		for end < len(blocks) && (blocks[end].Kind != Heading || blocks[end].Level > head.Level) {
			end++
		}
		return blocks[i+1 : end]
	}
	return nil
}
