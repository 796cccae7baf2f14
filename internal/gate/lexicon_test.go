package gate

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// A term with a capital, a full-width form or a stray space would never match.
func TestEveryTermCanMatch(t *testing.T) {
	for _, l := range []*lexicon{english(), korean(), japanese(), chinese()} {
		for variant, usual := range l.variants {
			if utf8.RuneLen(variant) != utf8.RuneLen(usual) {
				t.Errorf("%c and %c differ in length", variant, usual)
			}
		}
		for _, term := range l.terms[1:] {
			word := term.text
			if term.silentE {
				word += "e"
			}
			word = normalize(word)
			if len(word) < 2 || term.match(word, strings.Map(l.fold, word), 0) != len(word) {
				t.Errorf("%q cannot match", term.text)
			}
		}
	}
}

func TestTermSyntax(t *testing.T) {
	l := parseLexicon("[part]\ndrop, charge, fee, improv*, sign in, up$, 403, ^색, 좀$, 개인 정보\n[ordinary]\ndrop down\n")
	for s, want := range map[string]string{
		"Dropped droplet backdrop drops": "Dropped drops",
		"charging charger chargeCard":    "charging charge",
		"fee feed fees":                  "fee fees",
		"improvements":                   "improvements",
		"signin sign-in sign_in sign":    "signin sign-in sign_in",
		"up ups":                         "up",
		"403 14030 4031":                 "403",
		"검색 색상 좀비 좀":                     "색 좀",
		"개인정보를 개인 정보":                    "개인정보 개인 정보",
		"a drop-down":                    "",
	} {
		var got []string
		for _, h := range l.scan(s, shapeKinds) {
			if h.kind.has(part) {
				got = append(got, h.in(s))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: %q, want %q", s, got, want)
		}
	}
}
