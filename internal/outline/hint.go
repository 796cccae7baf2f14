package outline

import (
	"strings"
)

// Hint is what the words around a file or a name suggest, where no verb decides.
type Hint int

// The hints.
const (
	Plain    Hint = iota // none: it is spoken of as if it were there
	Within               // something is done in it, added to it or taken from it
	MadeIn               // something is made in it, as in "implement the retry in a.go"
	MaybeNew             // its sentence makes, adds or moves something
	Hedged               // its clause denies or supposes
)

func hintOf(line string, objects []object, i int) Hint {
	v := words()
	parts := sentences(gap(line, objects, i))
	before, after := parts[len(parts)-1], sentences(gap(line, objects, i+1))[0]
	around, next := before+" "+after, strings.TrimLeft(after, " *)")
	if v.Negation.in(before[strings.LastIndexByte(before, ',')+1:]) || v.Negation.in(after[:min(len(firstClause(after)), maxTerm)]) {
		return Hedged
	}
	calledNew := v.Create.in(before[max(0, len(before)-maxTerm/2):]) && !v.Inside.ends(before) && !strings.HasSuffix(before, " to ") ||
		v.Create.prefix(strings.TrimLeftFunc(next[v.Source.prefix(next):], isSign)) > 0
	placed := v.Inside.ends(before) || strings.HasSuffix(before, " to ") || v.Place.prefix(next) > 0
	source := v.Source.ends(before) || v.Source.prefix(next) > 0 && !isLatin(next[0])
	// "Add a new field to …" makes the field, and "… to a new …" the file.
	makes := v.Create.in(around) && !v.Add.in(around)
	switch isFile := objects[i].reference != nil && objects[i].symbol == ""; {
	case calledNew:
		return MaybeNew
	case source:
		return Within
	case v.Move.in(around):
		return MaybeNew
	case placed && makes && isFile:
		return MadeIn
	case placed, isFile && v.Add.in(firstClause(after)) && weight(v.Add.strip(firstClause(after))) > 1 && !brings(before):
		return Within
	case makes || v.Add.in(before) || !isFile && v.Add.in(after):
		return MaybeNew
	}
	return Plain
}
