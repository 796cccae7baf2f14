package repo

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// literal is a piece of text that is far quicker to find than a pattern.
type literal struct {
	text []byte
	fold bool // ASCII letter case does not count
	rare int  // where its rarest byte is
}

// commonBytes is source code's alphabet, the most frequent first.
const commonBytes = " e\tt\nr,nai0os()c.lud/fpxm1g=\"h_v:b{}2ySATRIEC"

func newLiteral(text string, fold bool) literal {
	if fold {
		text = strings.ToLower(text)
	}
	l := literal{text: []byte(text), fold: fold}
	for i := range l.text {
		if rarity(l.text[i]) > rarity(l.text[l.rare]) {
			l.rare = i
		}
	}
	return l
}

func rarity(c byte) int {
	if i := strings.IndexByte(commonBytes, c); i >= 0 {
		return i
	}
	return len(commonBytes)
}

// each calls found with the start of every occurrence, in no certain order.
func (l literal) each(data []byte, found func(at int)) {
	anchors := []byte{l.text[l.rare]}
	if c := anchors[0]; l.fold && 'a' <= c && c <= 'z' {
		anchors = append(anchors, c-'a'+'A')
	}
	last := len(data) - len(l.text)
	for _, anchor := range anchors {
		for at := 0; at <= last; at++ {
			skip := bytes.IndexByte(data[at+l.rare:last+l.rare+1], anchor)
			if skip < 0 {
				break
			}
			at += skip
			if here := data[at : at+len(l.text)]; bytes.Equal(here, l.text) || l.fold && bytes.EqualFold(here, l.text) {
				found(at)
			}
		}
	}
}

// required returns literals of which every match holds at least one, or nil.
func required(re *syntax.Regexp) []literal {
	switch re.Op {
	case syntax.OpLiteral:
		return safeLiteral(string(re.Rune), re.Flags&syntax.FoldCase != 0)
	case syntax.OpCapture, syntax.OpPlus:
		return required(re.Sub[0])
	case syntax.OpConcat:
		var best []literal
		for _, sub := range re.Sub {
			if these := required(sub); selectivity(these) > selectivity(best) {
				best = these
			}
		}
		return best
	case syntax.OpAlternate:
		var all []literal
		for _, sub := range re.Sub {
			these := required(sub)
			if these == nil {
				return nil
			}
			all = append(all, these...)
		}
		return all
	default:
		return nil
	}
}

// safeLiteral picks the best piece of text that cannot overlap a marker. Such a
// piece is in the redacted line only if it is in the raw one, so filtering raw
// lines by it changes no result, and a result says nothing about a secret.
func safeLiteral(text string, fold bool) []literal {
	var best []literal
	for piece := range strings.FieldsFuncSeq(text, func(r rune) bool {
		hasCase := r >= utf8.RuneSelf && unicode.SimpleFold(r) != r
		return r == '[' || r == ']' || r == utf8.RuneError || fold && hasCase
	}) {
		these := []literal{newLiteral(piece, fold && strings.ToLower(piece) != strings.ToUpper(piece))}
		if !strings.Contains(marker, string(these[0].text)) && selectivity(these) > selectivity(best) {
			best = these
		}
	}
	return best
}

// selectivity grows as fewer lines are likely to hold any of the literals.
func selectivity(literals []literal) int {
	if len(literals) == 0 {
		return 0
	}
	scores := make([]int, len(literals))
	for i, l := range literals {
		for _, c := range l.text {
			scores[i] += 10 + rarity(c)
		}
	}
	return slices.Min(scores)
}
