package repo

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxDemands = 3
	maxOutline = 4 * maxPlaces
)

// row is the bytes that each place takes.
type row []string

// gap is a place for any text, or none.
const gap = ""

// sieveFor returns what every line that matches a pattern must hold.
func sieveFor(re *syntax.Regexp) sieve {
	s := choicesIn(re)
	for _, piece := range outline(re).split(func(place string) bool { return place == gap }) {
		pieces := []row{piece}
		if piece.overlapsMarker() {
			pieces = piece.split(func(place string) bool { return strings.ContainsAny(place, "[]") })
		}
		for _, safe := range slices.DeleteFunc(pieces, row.overlapsMarker) {
			s = append(s, demand{newNeedle(safe)})
		}
	}
	slices.SortStableFunc(s, func(a, b demand) int { return cmp.Compare(a.cost(), b.cost()) })
	return s[:min(len(s), maxDemands)]
}

func (d demand) cost() float64 {
	total := 0.0
	for _, n := range d {
		total += n.cost
	}
	return total
}

// choicesIn returns a demand for each alternation that a match must go through.
func choicesIn(re *syntax.Regexp) sieve {
	var s sieve
	switch {
	case re.Op == syntax.OpAlternate:
		var either demand
		for _, sub := range re.Sub {
			branch := sieveFor(sub)
			if len(branch) == 0 {
				return nil
			}
			either = append(either, branch[0]...)
		}
		s = sieve{either}
	case re.Op == syntax.OpConcat || re.Op == syntax.OpCapture || re.Op == syntax.OpPlus || re.Op == syntax.OpRepeat && re.Min > 0:
		for _, sub := range re.Sub {
			s = append(s, choicesIn(sub)...)
		}
	}
	return s
}

// outline is how every match looks, from its start to its end.
func outline(re *syntax.Regexp) row {
	var places row
	switch re.Op {
	case syntax.OpWordBoundary, syntax.OpNoWordBoundary:
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			places = append(places, outline(sub)...)
		}
	case syntax.OpPlus:
		places = append(outline(re.Sub[0]), gap)
	case syntax.OpRepeat:
		if places = slices.Repeat(outline(re.Sub[0]), re.Min); re.Max != re.Min {
			places = append(places, gap)
		}
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			class := []rune{r, r}
			for other := unicode.SimpleFold(r); other != r && re.Flags&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
				class = append(class, other, other)
			}
			places = append(places, outlineClass(class)...)
		}
	case syntax.OpCharClass:
		places = outlineClass(re.Rune)
	default:
		places = row{gap}
	}
	if len(places) > maxOutline {
		return append(places[:maxOutline], gap)
	}
	return places
}

// outlineClass gives the UTF-8 of one character out of pairs of first and last.
func outlineClass(class []rune) row {
	var takes [utf8.UTFMax][256]bool
	shortest, longest := utf8.UTFMax, 0
	for pair := range slices.Chunk(class, 2) {
		switch first, last := pair[0], pair[1]; {
		case first <= utf8.RuneError && utf8.RuneError <= last || !utf8.ValidRune(first) || !utf8.ValidRune(last):
			return row{gap} // it stands for any broken bytes
		case class[0] < utf8.RuneSelf && first == last && (first == '\u017f' || first == '\u212a'):
			continue // the long s and the kelvin sign would put a gap after each s and k of any case
		}
		low, high := string(pair[0]), string(pair[1])
		shortest, longest = min(shortest, len(low)), max(longest, len(high))
		for i := range len(low) {
			from, to := 0x80, 0xbf
			if low[:i] == high[:i] {
				from, to = int(low[i]), int(high[i])
			}
			for c := from; c <= to; c++ {
				takes[i][c] = true
			}
		}
	}
	places := make(row, shortest)
	for i := range places {
		var place []byte
		for c, isTaken := range takes[i] {
			if isTaken {
				place = append(place, byte(c))
			}
		}
		places[i] = string(place)
	}
	if longest != shortest {
		return append(places, gap)
	}
	return places
}

// split returns the rows between the places that cut, none longer than a needle.
func (r row) split(cuts func(place string) bool) []row {
	var pieces []row
	for len(r) > 0 {
		end := slices.IndexFunc(r, cuts)
		if end < 0 {
			end = len(r)
		}
		if end > 0 {
			pieces = append(pieces, r[:min(end, maxPlaces)])
		}
		r = r[min(end+1, len(r)):]
	}
	return pieces
}

// overlapsMarker reports whether an occurrence can share a byte with a marker.
func (r row) overlapsMarker() bool {
	for shift := 1 - len(r); shift < len(marker); shift++ {
		fits := true
		for i := max(0, shift); fits && i < min(len(marker), shift+len(r)); i++ {
			fits = strings.IndexByte(r[i-shift], marker[i]) >= 0
		}
		if fits {
			return true
		}
	}
	return false
}
