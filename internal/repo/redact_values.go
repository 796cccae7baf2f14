package repo

import (
	"slices"
	"strings"
	"unicode"

	"ralplan/internal/text"
)

var (
	referencePattern = text.Pattern(`\$[{(]|\{\{|#\{|%[sv(]|\\[xu][0-9a-f]{2}|://|\.\.\.|\*\*\*|^[<{\[(/]|^[.~]+/|^(?:\$[A-Za-z_][\w.]*\W?)+$`)
	moreWordsPattern = text.Pattern(`^(?: +\w[^\s:="']*)*$`)
	// joinedPattern matches the code after a string that ends in "NAME=".
	joinedPattern = text.Pattern(`^[\s),]|^\+[A-Za-z_][\w.]{0,24}(?:[,;+()\[\s]|$)`)
)

// judgedLength is how much of a value decides whether it is a secret.
const judgedLength = 120

// promise is how surely a name stands for a secret.
type promise int

const (
	nothing    promise = iota
	perhaps            // a key may be a map's
	credential         // a machine made it
	password           // a person may have made it up
)

// binding is a name that promises a secret, and its value.
type binding struct {
	word, suffix, operator, quote string
	value, rest                   string
	promise                       promise
	isShouted, isFlag             bool
	isLoose                       bool // the value only stands near the name, as in a call or a sentence
}

func (r redactor) valueOf(b binding, text string) string {
	end := strings.Index(text, b.quote)
	switch {
	case b.quote != "":
	case b.operator == ":-" || b.operator == ":" && b.isShouted && strings.HasSuffix(text, "}"):
		end = strings.IndexByte(text, '}') // a variable's default
	case b.operator != ">" && (r.isConfig || b.isVariable() || b.isFlag):
		end = strings.IndexAny(text, " \t\r\"'`")
	default:
		end = strings.IndexAny(text, " \t\r\"'`<&;,")
	}
	if end < 0 {
		return text
	}
	return text[:end]
}

// extent is how much of text a secret takes. A setting's password needs no quotes
// around its spaces, so plain words after it belong to it.
func (r redactor) extent(b binding, text string) int {
	value := r.valueOf(b, text)
	if !r.isConfig || b.quote != "" || b.promise != password || b.isLoose || b.isVariable() {
		return len(value)
	}
	return len(value) + len(moreWordsPattern().FindString(text[len(value):]))
}

// isVariable reports the NAME=value of a shell.
func (b binding) isVariable() bool {
	return b.operator == "=" && b.isShouted
}

func (r redactor) isSecret(b binding) bool {
	isPassword := b.promise == password && b.suffix == ""
	isElement := b.operator == ">" && strings.HasPrefix(b.rest, "</")
	isLiteral := b.quote != "" || isElement || b.isVariable() || b.isFlag || r.isConfig
	switch {
	case len(b.value) < 4 || strings.Contains(b.value, marker) || isReference(b.value):
		return false
	case b.quote != "" && joinedPattern().MatchString(b.value):
		return false
	case strings.ContainsFunc(b.value, func(r rune) bool { return r <= ' ' || r > '~' }):
		// This is mostly a message about a password.
		isPhrase := b.word == "passphrase" || b.isVariable() || slices.ContainsFunc(strings.Fields(b.value), looksMadeUp)
		return isPassword && !b.isLoose && isPhrase && !mentionsSecret(b.value)
	case !isLiteral && (strings.ContainsAny(b.value, ".()[]{}*") || r.isCode && mentionsSecret(b.value)):
		return false // an expression
	case isPassword && looksMadeUp(b.value) && !isLabel(b.value):
		return isLiteral || !r.isCode || b.isSetting()
	case isPassword && b.isLoose && isLiteral && len(b.value) >= 6 && hasDigit(b.value):
		return b.value != strings.ToUpper(b.value) && !strings.Contains(b.value, ".")
	case b.promise == perhaps || b.suffix != "" || b.isLoose:
		return len(b.value) >= 20 && looksRandom(b.value)
	case looksRandom(b.value):
		return true
	case !isLiteral:
		return isPassword && hasDigit(b.value) && !mentionsSecret(b.value) && b.isSetting()
	case isPassword:
		return !isLabel(b.value) || r.isConfig && len(b.value) >= 20 && !strings.ContainsAny(b.value, "_-./:")
	case hasDigit(b.value):
		return len(b.value) >= 8
	}
	// A parser's tokens and a map's keys have names for values.
	return len(b.value) >= 16 && !isLabel(b.value) && !strings.ContainsAny(b.value, "._")
}

// isKeptByLooks reports a value that is plainly a secret, however far from its name.
func (p promise) isKeptByLooks(value string) bool {
	isToken := len(value) >= 20 && looksRandom(value) && !strings.ContainsAny(value, " .")
	return !isReference(value) && (isToken || p == password && looksMadeUp(value) && !strings.Contains(value, " "))
}

// isReference reports a variable, a placeholder or a path. A long random value
// may hold the signs of one by chance.
func isReference(value string) bool {
	isChance := len(value) >= 40 && looksRandom(value) && !strings.ContainsAny(value, "{\\ ") &&
		(!strings.Contains(value, "/") || !strings.ContainsAny(value, "._-"))
	return !isChance && referencePattern().MatchString(value)
}

// isSetting tells "password: x1" and "Password=x1;" from a field or an argument in code.
func (b binding) isSetting() bool {
	isWholeLine := strings.TrimSpace(b.operator) == ":" && strings.TrimSpace(b.rest) == ""
	return isWholeLine || b.operator == "=" && !strings.HasPrefix(b.rest, ",")
}

// isLabel reports a value that names something, as DB_PASSWORD, "required" and
// "auth.password" do.
func isLabel(value string) bool {
	switch strings.ToLower(value) {
	case "true", "false", "null", "none", "text", "string", "boolean", "required", "optional", "hidden", "inherit", "password", "secret":
		return true
	}
	isName := !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("_-./:", r) })
	isPlainWord := value == strings.ToLower(value) && !strings.ContainsAny(value, "_./:")
	return isName && !isPlainWord && mentionsSecret(value)
}

// looksRandom reports text that changes between digits, small and capital
// letters more often than names do.
func looksRandom(value string) bool {
	changes, small := 0, 0
	for i := 1; i < len(value); i++ {
		before, now := rune(value[i-1]), rune(value[i])
		if unicode.IsDigit(before) && unicode.IsLetter(now) || unicode.IsLetter(before) && unicode.IsDigit(now) ||
			unicode.IsLower(before) && unicode.IsUpper(now) {
			changes++
		}
		if unicode.IsLower(now) {
			small++
		}
	}
	// Names are mostly small letters, so fewer changes will do for text that is not.
	return len(value) >= 12 && changes >= 5 && (changes*4 >= len(value) || changes*7 >= len(value) && small*5 < len(value)*3)
}

// looksMadeUp reports what people choose to please a password rule, as Summer2024 and tr0ub4dor!.
func looksMadeUp(value string) bool {
	if len(value) < 8 || !hasDigit(value) || value == strings.ToUpper(value) || strings.ContainsAny(value, "./:;=,()<>{}[]%\\") {
		return false
	}
	return strings.ContainsAny(value, "!@#") || 'A' <= value[0] && value[0] <= 'Z' && hasDigit(value[len(value)-1:])
}

func hasDigit(value string) bool { return strings.ContainsAny(value, "0123456789") }
