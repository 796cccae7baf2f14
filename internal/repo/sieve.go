package repo

import (
	"bytes"
	"iter"
	"slices"
)

// sieve spares most lines both redaction and the pattern. A line passes if it
// meets every demand; the first is the quickest to look for.
//
// No needle can overlap a marker, so a redacted line passes only if the raw one
// does. What comes out thus depends on the redacted text alone, and says
// nothing about a secret.
type sieve []demand

// demand is met by any of its needles.
type demand []*needle

// lines yields the numbered, redacted lines of a file that pass.
func (s sieve) lines(path string, data []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		starts := s.starts(data)
		if len(starts) == 0 {
			return
		}
		if blanked := redactKeys(data); !bytes.Equal(blanked, data) {
			data, starts = blanked, s.starts(blanked)
		}
		redactor := redactorFor(path)
		number, from := 0, 0
		for _, at := range starts {
			if at < from {
				continue
			}
			number += bytes.Count(data[from:at], []byte("\n")) + 1
			from += bytes.LastIndexByte(data[from:at], '\n') + 1
			before := data[:max(from-1, 0)]
			raw, _, _ := bytes.Cut(data[from:], []byte("\n"))
			if from += len(raw) + 1; !s.passes(raw) {
				continue
			}
			raw, before = bytes.TrimRight(raw, "\r"), before[bytes.LastIndexByte(before, '\n')+1:]
			line := redactor.line(validUTF8(before), validUTF8(raw))
			if (line == string(raw) || s.passes([]byte(line))) && !yield(number, line) {
				return
			}
		}
	}
}

// starts returns, in order, places in all the lines that meet the first demand.
func (s sieve) starts(data []byte) []int {
	var starts []int
	if len(s) == 0 {
		at := 0
		for line := range bytes.Lines(data) {
			starts, at = append(starts, at), at+len(line)
		}
		return starts
	}
	for _, n := range s[0] {
		n.each(data, func(at int) { starts = append(starts, at) })
	}
	slices.Sort(starts)
	return starts
}

func (s sieve) passes(line []byte) bool {
	for _, needles := range s {
		isMet := false
		for _, n := range needles {
			n.each(line, func(int) { isMet = true })
		}
		if !isMet {
			return false
		}
	}
	return true
}
