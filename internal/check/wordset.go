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
	filter [1 << filterBits / 64]uint64
}

const filterBits = 18

// newWordSet takes names of at least four bytes.
func newWordSet(words []string) *wordSet {
	shortest := len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
	// A longer gram hits less often, and a shorter one skips further.
	gram := min(max(shortest-2, 4), 8)
	set := &wordSet{words: map[string]bool{}, stride: shortest - gram + 1, mask: ^uint64(0) >> (64 - 8*gram)}
	for _, word := range words {
		set.words[word] = true
		// The middle of a name is rarer than its ends, such as "get" and "tion".
		from := (len(word) - shortest) / 2
		for i := range set.stride {
			slot := set.slot(padded([]byte(word[from+i:])))
			set.filter[slot/64] |= 1 << (slot % 64)
		}
	}
	return set
}

func (set *wordSet) slot(data []byte) uint64 {
	return binary.LittleEndian.Uint64(data) & set.mask * 0x9e3779b97f4a7c15 >> (64 - filterBits)
}

func padded(tail []byte) []byte { return append(slices.Clip(tail), make([]byte, 8)...) }

// each calls found with the bounds of every whole word of data that is in the set.
func (set *wordSet) each(data []byte, found func(start, end int)) {
	done := 0
	for i := 0; i < len(data); i += set.stride {
		window := data[i:]
		if len(window) < 8 {
			window = padded(window)
		}
		if slot := set.slot(window); set.filter[slot/64]&(1<<(slot%64)) == 0 || i < done {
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
