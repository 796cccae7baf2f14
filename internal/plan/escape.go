package plan

import (
	"regexp"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/text"
)

// A model's words stay words: whatever would be read as structure gets a
// backslash. Each pattern's first group is the backslashes already before it.
// They are doubled, so that reading undoes exactly what writing did.
var (
	labelSyntax = text.Pattern(`(?i)(\\*)(?:\*\*|__)(?:` + strings.Join(labels, "|") + `)[:： ]*[*_]`)
	tagSyntax   = text.Pattern(`(\\*)<[a-zA-Z/!?]`)
	blockSyntax = text.Pattern(`^(\\*)(?:#+(?:[\s\pZ]|$)|>|~~~|` + "```+[^`]*$" + `|[-=*_+][-=*_+\s]*$|\[[^\]]*(?:\]:|$))`)
	chosenMark  = text.Pattern(`(?i)(\\*)\(chosen\)`)
)

// recoding says how many backslashes take the place of n.
type recoding func(n int) int

func escaping(n int) int   { return 2*n + 1 }
func unescaping(n int) int { return n / 2 }

// recode changes the backslashes wherever syntax occurs in view, which is s or
// a copy with parts blanked. Matches may overlap.
func recode(s, view string, syntax *regexp.Regexp, count recoding) string {
	var b strings.Builder
	done := 0
	for from := 0; from < len(s); {
		match := syntax.FindStringSubmatchIndex(view[from:])
		if match == nil {
			break
		}
		b.WriteString(s[done : from+match[2]])
		b.WriteString(strings.Repeat(`\`, count(match[3]-match[2])))
		done = from + match[3]
		from = done + 1
		if syntax == blockSyntax() {
			break
		}
	}
	return b.String() + s[done:]
}

func recodeInline(s string, count recoding) string {
	if strings.Contains(s, "**") || strings.Contains(s, "__") {
		s = recode(s, s, labelSyntax(), count)
	}
	if strings.Contains(s, "<") {
		s = recode(s, markdown.WithoutCode(s), tagSyntax(), count)
	}
	return s
}

func recodeBlock(s string, count recoding) string {
	markers, rest := markdown.CutMarkers(s)
	return markers + recode(rest, rest, blockSyntax(), count)
}

// clean returns s with line feeds for line ends, and nothing that steers a terminal.
func clean(s string) string {
	return text.Printable(lineFeeds(s))
}

func lineFeeds(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// linesOf returns the lines of s that hold something, trimmed.
func linesOf(s string) []string {
	var lines []string
	for line := range strings.Lines(clean(s)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func oneLine(s string) string { return strings.Join(linesOf(s), " ") }

// escape returns s as one line that is safe after a label, a list marker or a heading's.
func escape(s string) string {
	return recodeBlock(recodeInline(oneLine(s), escaping), escaping)
}

func unescape(s string) string {
	return recodeInline(recodeBlock(s, unescaping), unescaping)
}

// escapeProse keeps the paragraphs, lists, tables and closed code blocks of s.
func escapeProse(s string) string {
	return mapProse(clean(s), func(line string) string {
		return recodeBlock(recodeInline(line, escaping), escaping)
	})
}

func unescapeProse(s string) string { return mapProse(s, unescape) }

// mapProse changes each line of s but those of a code block that starts at the
// margin and is closed.
func mapProse(s string, change func(string) string) string {
	lines := strings.Split(strings.TrimSpace(s), "\n")
	closable := true
	for i := 0; i < len(lines); i++ {
		if fence, _ := markdown.CutFence(lines[i]); fence != "" && closable {
			if length := closingFence(lines[i+1:], fence); length > 0 {
				i += length
				continue
			}
			closable = false
		}
		lines[i] = change(strings.TrimRight(lines[i], " \t"))
	}
	return strings.Join(lines, "\n")
}

// closingFence counts the lines up to the one that closes fence. It is 0 where
// none does, or where parsers might differ on which one does.
func closingFence(lines []string, fence string) int {
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), fence) {
			if strings.Trim(line, fence[:1]) != "" {
				return 0
			}
			return i + 1
		}
	}
	return 0
}
