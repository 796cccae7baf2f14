package check

import (
	"encoding/binary"
	"slices"
)

// wordSet finds any number of names in one reading of a file. Every name covers
// one of each stride positions with a gram of its own bytes, so only those
// positions are looked at, and only a hit in the filter costs more.
type wordSet struct {
	words  map[string]bool
	stride int
	mask   uint64 // keeps a gram of the eight bytes at a position
	filter [1 << filterBits]bool
}

const filterBits = 16

// newWordSet takes names of at least four bytes.
func newWordSet(words []string) *wordSet {
	shortest := len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
	// A longer gram hits less often, and a shorter one skips further.
	gram := min(max(shortest-3, 4), 8)
	set := &wordSet{words: map[string]bool{}, stride: shortest - gram + 1, mask: ^uint64(0) >> (64 - 8*gram)}
	for _, word := range words {
		set.words[word] = true
		// The middle of a name is rarer than its ends, such as "get" and "tion".
		from := (len(word) - shortest) / 2
		for i := range set.stride {
			set.filter[slot(append([]byte(word[from+i:]), make([]byte, 8)...), set.mask)] = true
		}
	}
	return set
}

func slot(data []byte, mask uint64) uint64 {
	return binary.LittleEndian.Uint64(data) & mask * 0x9e3779b97f4a7c15 >> (64 - filterBits)
}

// next returns the first position from i on that passes the filter. The last
// few, which have no eight bytes, all pass.
func (set *wordSet) next(data []byte, i int) int {
	stride, mask, filter := set.stride, set.mask, &set.filter
	for i+8 <= len(data) && !filter[slot(data[i:i+8], mask)] {
		i += stride
	}
	return i
}

// each calls found with the bounds of every whole word of data that is in the set.
func (set *wordSet) each(data []byte, found func(start, end int)) {
	done := 0
	for i := set.next(data, 0); i < len(data); i = set.next(data, i+set.stride) {
		if i < done || !isWordByte(data[i]) {
			continue
		}
		start := i
		for start > 0 && isWordByte(data[start-1]) {
			start--
		}
		for done = i; done < len(data) && isWordByte(data[done]); {
			done++
		}
		if set.words[string(data[start:done])] {
			found(start, done)
		}
	}
}
