package check

import (
	"slices"
	"strings"

	"ralplan/internal/repo"
)

// source is a text file of the repository. Its lines count from 1.
type source struct {
	path     string
	lines    []string
	squeezed []string
	names    []string
}

// squeeze is the form in which anchors are compared: spacing and letter case do not count.
func squeeze(s string) string { return strings.Join(strings.Fields(fold(s)), "") }

// linesWith returns the lines that hold an anchor, in which "..." stands for anything.
func (s *source) linesWith(anchor string) []int {
	if s.squeezed == nil {
		s.squeezed = make([]string, len(s.lines))
		for i, line := range s.lines {
			s.squeezed[i] = squeeze(line)
		}
	}
	pieces := strings.Split(strings.ReplaceAll(squeeze(anchor), "…", "..."), "...")
	var found []int
	for i, rest := range s.squeezed {
		holds := true
		for _, piece := range pieces {
			if _, rest, holds = strings.Cut(rest, piece); !holds {
				break
			}
		}
		if holds {
			found = append(found, i+1)
		}
	}
	return found
}

// prefer narrows lines to those that pass, if any does.
func prefer(lines []int, pass func(int) bool) []int {
	if passed := slices.DeleteFunc(slices.Clone(lines), func(n int) bool { return !pass(n) }); len(passed) > 0 {
		return passed
	}
	return lines
}

// defines reports whether line n declares name.
func (s *source) defines(n int, name string) bool {
	line := s.lines[n-1]
	at := indexWord(line, name)
	return at >= 0 && repo.Defines(line[:at], line[at+len(name):])
}

func (s *source) definitions(name string) []int {
	var found []int
	for n := 1; n <= len(s.lines) && repo.IsCode(s.path); n++ {
		if s.defines(n, name) {
			found = append(found, n)
		}
	}
	return found
}

// blockEnd returns the last line of what line n opens, going by indentation.
func (s *source) blockEnd(n int) int {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	end := n
	for i := n; i < len(s.lines); i++ {
		code := strings.TrimSpace(s.lines[i])
		if code == "" {
			continue
		}
		if depth := indent(s.lines[i]) - indent(s.lines[n-1]); depth < 0 || depth == 0 && !strings.ContainsAny(code[:1], "{})]") {
			break
		}
		end = i + 1
	}
	return end
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// indexWord returns where word stands in line with no letter joined to it, or -1.
func indexWord(line, word string) int {
	for from := 0; word != ""; from++ {
		at := strings.Index(line[from:], word)
		if at < 0 {
			break
		}
		from += at
		end := from + len(word)
		if (from == 0 || !isWordByte(line[from-1]) || !isWordByte(word[0])) &&
			(end == len(line) || !isWordByte(line[end]) || !isWordByte(word[len(word)-1])) {
			return from
		}
	}
	return -1
}
