package readonly

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// word is as much as can be known of an argument before the shell expands it.
type word struct {
	text   string // all of it if exact, and else how each of its expansions begins
	exact  bool
	splits bool // an unquoted expansion may add arguments of any shape
}

func (w word) is(text string) bool { return w.exact && w.text == text }

func (w word) matches(pattern string) bool {
	return w.exact && regexp.MustCompile(pattern).MatchString(w.text)
}

func words(args []*syntax.Word) []word {
	all := make([]word, len(args))
	for i, arg := range args {
		all[i] = newWord(arg)
	}
	return all
}

func newWord(arg *syntax.Word) word {
	if text := arg.Lit(); text == "{}" || text == "-I{}" { // of find and xargs; no shell expands these
		return word{text: text, exact: true}
	}
	var known strings.Builder
	w := word{exact: true}
	var add func(parts []syntax.WordPart, quoted bool)
	add = func(parts []syntax.WordPart, quoted bool) {
		for _, part := range parts {
			text, exact := "", false
			switch p := part.(type) {
			case *syntax.Lit:
				text, exact = literal(p.Value, quoted)
			case *syntax.SglQuoted:
				if exact = !p.Dollar; exact {
					text = p.Value
				}
			case *syntax.DblQuoted:
				w.exact = w.exact && !p.Dollar
				add(p.Parts, true)
				continue
			case *syntax.ParamExp:
				w.splits = w.splits || !quoted || p.Param == nil || p.Param.Value == "@"
			default:
				w.splits = w.splits || !quoted
			}
			if w.exact {
				known.WriteString(text)
			}
			w.exact = w.exact && exact
		}
	}
	add(arg.Parts, false)
	w.text = known.String()
	return w
}

// literal unescapes source up to its first glob or brace expansion.
func literal(source string, quoted bool) (text string, exact bool) {
	var out strings.Builder
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\' && i+1 < len(source) && (!quoted || strings.ContainsAny(source[i+1:i+2], "$`\"\\")):
			i++
		case !quoted && (c == '*' || c == '?' || c == '[' && source != "[" || c == '{' && !plainBraces(source[i:])):
			return out.String(), false
		}
		out.WriteByte(source[i])
	}
	return out.String(), true
}

// plainBraces reports whether s opens with braces that no shell expands, as in HEAD@{1}.
func plainBraces(s string) bool {
	inside, _, closed := strings.Cut(s[1:], "}")
	return closed && isNumber(inside)
}
