package tui

import (
	"cmp"
	"strings"

	"ralplan/internal/prose"
)

// labelStyles colours the labels that an approver looks for.
var labelStyles = map[string]style{
	"Still open": red, "Breaks": yellow, "Cannot be undone": magenta, "Your decision": blue,
	"Pro": green, "Con": yellow, "Invalid because": red,
}

// maxLabel is the widest label that gets a column to itself.
const maxLabel = len("Alternatives considered")

// blocks lays out a document, or a part of one.
func (s *sheet) blocks(blocks []prose.Block) {
	inset, column, afterHeading := 0, labelColumn(blocks), true
	for i, block := range blocks {
		if (i == 0 || !sameList(blocks[i-1], block)) && (!afterHeading || block.Kind == prose.Heading && i > 0) {
			s.gap()
		}
		margin := inset + 2 + 2*block.Level
		switch afterHeading = block.Kind == prose.Heading; block.Kind {
		case prose.Heading:
			s.documentHeading(block)
			inset, column = 2*min(max(block.Level-2, 0), 1), labelColumn(blocks[i+1:])
		case prose.Paragraph:
			s.line(margin, s.styled(plain, block.Spans))
		case prose.Item:
			s.item(block, inset, column)
		case prose.Code:
			for line := range strings.SplitSeq(strings.ReplaceAll(block.Code, "\t", "    "), "\n") {
				s.line(margin+2, in(cyan, line))
			}
		case prose.Table:
			s.table(block.Rows)
		}
	}
}

// sameList keeps items together, but sets a task's fields off from the bullets of its text.
func sameList(a, b prose.Block) bool {
	return a.Kind == prose.Item && b.Kind == prose.Item && (a.Level != b.Level || (a.Label == "") == (b.Label == ""))
}

// labelColumn is the width that aligns the labelled items up to the next heading.
func labelColumn(blocks []prose.Block) int {
	column := 0
	for _, block := range blocks {
		if block.Kind == prose.Heading {
			break
		}
		if width := in(plain, block.Label).width(); block.Label != "" && width <= maxLabel {
			column = max(column, width+2*block.Level)
		}
	}
	return column
}

func (s *sheet) documentHeading(block prose.Block) {
	if block.Level > 2 {
		s.line(2, s.styled(bold, block.Spans))
		return
	}
	title := s.styled(bold, block.Spans)
	if rule := s.width - title.width() - 1; rule > 0 {
		title = title.and(faint, " "+strings.Repeat("─", rule))
	}
	s.line(0, title)
}

func (s *sheet) item(block prose.Block, inset, column int) {
	lead, value := indent(inset+2*block.Level), s.styled(plain, block.Spans)
	label := in(cmp.Or(labelStyles[block.Label], faint), block.Label)
	switch {
	case block.Label == "":
	case label.width() <= maxLabel && block.Marker == "":
		s.labelled(padded(append(lead, label...), inset+column+2), lead.width(), value)
		return
	default:
		value = append(label.and(faint, ": "), value...)
	}
	s.hang(lead.and(faint, cmp.Or(block.Marker, "•")+" "), value)
}

// table lays each row out as a record, since sentences do not fit in columns.
func (s *sheet) table(rows [][]prose.Spans) {
	head, column := rows[0], 0
	for _, title := range head {
		column = min(max(column, in(plain, title.String()).width()), maxLabel)
	}
	if len(rows) > 1 {
		rows = rows[1:]
	}
	for _, row := range rows {
		for i, cell := range row {
			lead := indent(4)
			if i == 0 {
				lead = in(faint, "  • ")
			} else if i < len(head) {
				lead = padded(lead.and(faint, head[i].String()+" "), column+6)
			}
			s.hang(lead, s.styled(plain, cell))
		}
	}
}
