package check

import (
	"encoding/binary"
	"slices"
)

// wordSet finds any number of names in one reading of a file. A name of n
// bytes covers one of every n-3 positions with four of its own, so only those
// positions are looked at, and only a hit in the filter costs more.
type wordSet struct {
	words  map[string]bool
	stride int
	filter [1 << filterBits]bool
}

const (
	gram       = 4
	filterBits = 16
)

func slot(data []byte) uint32 {
	return binary.LittleEndian.Uint32(data) * 2654435761 >> (32 - filterBits)
}

// newWordSet takes names of at least gram bytes.
func newWordSet(words []string) *wordSet {
	shortest := slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) })
	set := &wordSet{words: map[string]bool{}, stride: len(shortest) - gram + 1}
	for _, word := range words {
		set.words[word] = true
		for i := range set.stride {
			set.filter[slot([]byte(word[len(word)-gram-i:]))] = true
		}
	}
	return set
}

// each calls found with the bounds of every whole word of data that is in the set.
func (set *wordSet) each(data []byte, found func(start, end int)) {
	done := 0
	for i := 0; i+gram <= len(data); i += set.stride {
		if !set.filter[slot(data[i:])] || i < done {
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
