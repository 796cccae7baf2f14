package markdown

import "strings"

// Span is a piece of inline code.
type Span struct {
	Start, End int // in the text, backticks included
	Text       string
}

// Spans returns the inline code of one line.
func Spans(s string) []Span {
	var spans []Span
	var unclosed map[int]bool // lengths of backtick runs that nothing further on matches
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' {
			i++
			continue
		}
		if s[i] != '`' {
			continue
		}
		ticks, end := tickRun(s[i:]), -1
		if !unclosed[ticks] {
			end = findTicks(s, i+ticks, ticks)
		}
		if end < 0 {
			if unclosed == nil {
				unclosed = map[int]bool{}
			}
			unclosed[ticks] = true
			i += ticks - 1
			continue
		}
		code := s[i+ticks : end]
		if code[0] == ' ' && code[len(code)-1] == ' ' && strings.Trim(code, " ") != "" {
			code = code[1 : len(code)-1]
		}
		spans = append(spans, Span{i, end + ticks, code})
		i = end + ticks - 1
	}
	return spans
}

func tickRun(s string) int { return len(s) - len(strings.TrimLeft(s, "`")) }

func findTicks(s string, from, ticks int) int {
	for {
		skip := strings.IndexByte(s[from:], '`')
		if skip < 0 {
			return -1
		}
		run := tickRun(s[from+skip:])
		if run == ticks {
			return from + skip
		}
		from += skip + run
	}
}

// InlineCode returns the span that shows code, which is one line, exactly.
func InlineCode(code string) string {
	ticks := "`"
	for strings.Contains(code, ticks) {
		ticks += ticks
	}
	if strings.Trim(code, "` ") != code {
		code = " " + code + " "
	}
	return ticks + code + ticks
}

// WithoutCode returns s with its inline code blanked, and every offset kept.
func WithoutCode(s string) string {
	spans := Spans(s)
	if len(spans) == 0 {
		return s
	}
	blanked := []byte(s)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			blanked[i] = ' '
		}
	}
	return string(blanked)
}

// CutCheckbox removes the "[ ]" or "[x]" that opens an item's text.
func CutCheckbox(s string) (rest string, found bool) {
	if len(s) > 3 && s[0] == '[' && s[2] == ']' && s[3] == ' ' && strings.ContainsAny(s[1:2], " xX~-/") {
		return strings.TrimSpace(s[4:]), true
	}
	return s, false
}

// CutBold splits text that opens in bold, as in "**Files:** a.go" or
// "**Files**: a.go", into that label and the rest.
func CutBold(s string) (label, rest string, found bool) {
	if !strings.HasPrefix(s, "**") && !strings.HasPrefix(s, "__") {
		return "", s, false
	}
	label, rest, found = strings.Cut(s[2:], s[:2])
	if !found || label == "" {
		return "", s, false
	}
	if bare := strings.TrimRight(label, ":： "); bare != label {
		return bare, strings.TrimSpace(rest), true
	}
	return label, strings.TrimSpace(strings.TrimLeft(rest, ":： ")), true
}

// Cells splits a table's row. An escaped pipe is part of its cell.
func Cells(row string) []string {
	var cells []string
	row = strings.TrimPrefix(row, "|")
	for start, i := 0, 0; i <= len(row); i++ {
		if i < len(row) && (row[i] != '|' || i > 0 && row[i-1] == '\\') {
			continue
		}
		if i < len(row) || start < i {
			cells = append(cells, strings.ReplaceAll(strings.TrimSpace(row[start:i]), `\|`, "|"))
		}
		start = i + 1
	}
	return cells
}
