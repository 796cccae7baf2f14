package check

import (
	"slices"
	"strings"

	"ralplan/internal/repo"
)

// source is a text file of the repository. Its lines count from 1.
type source struct {
	repo.Text
	path     string
	squeezed []string
	names    []string
	defined  map[string][]int
}

// squeeze is the form in which anchors are compared: spacing and letter case do not count.
func squeeze(s string) string { return strings.Join(strings.Fields(fold(s)), "") }

// linesWith returns the lines that hold an anchor, in which "..." stands for anything.
func (s *source) linesWith(anchor string) []int {
	return s.linesBetween(1, s.Len(), anchor)
}

func (s *source) linesBetween(first, last int, anchor string) []int {
	if s.squeezed == nil {
		s.squeezed = make([]string, s.Len())
	}
	pieces := strings.Split(strings.ReplaceAll(squeeze(anchor), "…", "..."), "...")
	var found []int
	for n := max(first, 1); n <= min(last, s.Len()); n++ {
		if s.squeezed[n-1] == "" {
			s.squeezed[n-1] = squeeze(s.Line(n))
		}
		rest, holds := s.squeezed[n-1], true
		for i := 0; holds && i < len(pieces); i++ {
			_, rest, holds = strings.Cut(rest, pieces[i])
		}
		if holds {
			found = append(found, n)
		}
	}
	return found
}

func (s *source) whole() []string { return s.Lines(1, s.Len()) }

// identifiers returns each name in the file once, sorted.
func (s *source) identifiers() []string {
	if s.names == nil {
		s.names = slices.Compact(slices.Sorted(identifiers(strings.Join(s.whole(), "\n"))))
	}
	return s.names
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
	line := s.Line(n)
	at := indexWord(line, name)
	return at >= 0 && repo.Defines(line[:at], line[at+len(name):])
}

func (s *source) definitions(name string) []int {
	if name == "" || !repo.IsCode(s.path) {
		return nil
	}
	if _, known := s.defined[name]; !known {
		var found []int
		for n := 1; n <= s.Len(); n++ {
			if s.defines(n, name) {
				found = append(found, n)
			}
		}
		s.defined[name] = slices.Clip(found)
	}
	return s.defined[name]
}

// definesFar reports whether name is defined once, and further from line n than "around" can mean.
func (s *source) definesFar(name string, n int) bool {
	lines := s.definitions(name)
	return len(lines) == 1 && max(lines[0]-n, n-lines[0]) > 3*slack
}

// blockEnd returns the last line of what line n opens, going by indentation.
func (s *source) blockEnd(n int) int {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	end := n
	for i := n + 1; i <= s.Len(); i++ {
		code := strings.TrimSpace(s.Line(i))
		if code == "" {
			continue
		}
		if depth := indent(s.Line(i)) - indent(s.Line(n)); depth < 0 || depth == 0 && !strings.ContainsAny(code[:1], "{})]") {
			break
		}
		end = i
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
