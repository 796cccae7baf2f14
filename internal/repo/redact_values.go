package repo

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

var (
	// bindingPattern matches a word that promises a secret, the rest of its name,
	// and what leads to the value.
	bindingPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(_?pass(?:word|wd|phrase)|(?:\b|_|require)pass|pwd|secret(?:[_.-]?key)?|token|credentials?|` +
			`(?:(?:api|access|private|signing|encryption|master|auth|account|license|app)[_.-]?)?key|auth)(\w*)` +
			`(\\?["']?[\])]?(?:(?:: ?| )&?(?:str|string))?[ \t]*(?::=|=>|[:=]-?|\|\||\?\?)[ \t]*|["'], ?|[>(]|[ \t]+)` +
			"(?:[bru@]?(\\\\?[\"'`]))?")
	})
	// danglingPattern matches a line that leaves its value to the next one.
	danglingPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\W*name: *["']?([\w.-]+)["']?$|([\w.-]+)["']? ?(?:= ?[(\\]?|: ?(?:[|>]-?)?)$`)
	})
	referencePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$[{(]|\{\{|#\{|%[sv(]|\\[xu][0-9a-f]{2}|://|\.\.\.|\*\*\*|^[<{\[(/]|^[.~]+/|^(?:\$[A-Za-z_][\w.]*\W?)+$`)
	})
	// joinedPattern matches the code after a string that ends in "NAME=".
	joinedPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\s),]|^\+[A-Za-z_][\w.]{0,24}(?:[,;+()\[\s]|$)`)
	})
)

// judgedLength is how much of a value decides whether it is a secret.
const judgedLength = 120

// binding is a name that promises a secret, and its value.
type binding struct {
	word, suffix, operator, quote string
	value, rest                   string
}

// values redacts the literal values of names such as password and api_key.
func (r redactor) values(line string) string {
	if !mentionsSecret(line) {
		return line
	}
	var out strings.Builder
	done := 0
	for at := 0; ; {
		match := bindingPattern().FindStringSubmatchIndex(line[at:])
		if match == nil {
			return out.String() + line[done:]
		}
		group := func(n int) string { return line[at+max(match[2*n], 0) : at+max(match[2*n+1], 0)] }
		b := binding{word: group(1), suffix: group(2), operator: group(3), quote: group(4)}
		at += match[1]
		b.value = r.valueOf(b, line[at:min(at+judgedLength, len(line))])
		if b.rest = line[at+len(b.value):]; r.isSecret(b) {
			out.WriteString(line[done:at] + marker)
			at += len(r.valueOf(b, line[at:]))
			done = at
		}
	}
}

// wrapped redacts a value whose name is on the line before.
func (r redactor) wrapped(before, line string) string {
	if before = strings.TrimSpace(before); len(before) > judgedLength || !mentionsSecret(before) {
		return line
	}
	match := danglingPattern().FindStringSubmatch(before)
	value := strings.TrimLeft(line, " \t")
	switch {
	case match == nil:
		return line
	case match[1] != "" && strings.HasPrefix(value, "value:"):
		value = strings.TrimLeft(value[len("value:"):], " ")
	case match[1] != "" || value == "" || strings.Contains(value, ":"):
		return line
	case !strings.ContainsAny(value[:1], "\"'`") && !strings.ContainsAny(before, "|>"):
		return line
	}
	name := match[1] + match[2] + " = "
	return line[:len(line)-len(value)] + strings.TrimPrefix(r.values(name+value), name)
}

func (r redactor) valueOf(b binding, text string) string {
	end := strings.Index(text, b.quote)
	switch {
	case b.quote != "":
	case b.operator == ":-":
		end = strings.IndexByte(text, '}') // a shell variable's default
	case b.operator != ">" && (r.isConfig || b.isVariable()):
		end = strings.IndexAny(text, " \t\"'`")
	default:
		end = strings.IndexAny(text, " \t\"'`<&;,")
	}
	if end < 0 {
		return text
	}
	return text[:end]
}

// isVariable reports the NAME=value of a shell.
func (b binding) isVariable() bool {
	return b.operator == "=" && b.word == strings.ToUpper(b.word)
}

func (r redactor) isSecret(b binding) bool {
	word, operator := strings.ToLower(b.word), strings.TrimSpace(b.operator)
	isPassword := containsAny(word, "pass", "pwd", "secret")
	isElement := operator == ">" && strings.HasPrefix(b.rest, "</")
	isLiteral := b.quote != "" || isElement || b.isVariable() || r.isConfig
	isShouted := b.word == strings.ToUpper(b.word)
	switch {
	case len(b.value) < 4 || strings.Contains(b.value, marker) || referencePattern().MatchString(b.value):
		return false
	case b.quote != "" && joinedPattern().MatchString(b.value):
		return false
	case strings.ContainsFunc(b.value, func(r rune) bool { return r <= ' ' || r > '~' }):
		// This is mostly a message about a password.
		isAssigned := b.suffix == "" && strings.ContainsAny(operator, ":=")
		return isAssigned && (strings.HasSuffix(word, "phrase") || isPassword && b.isVariable()) && !mentionsSecret(b.value)
	case !isLiteral && strings.ContainsAny(b.value, ".()[]{}*"):
		return false // an expression
	case strings.Contains(operator, ",") && isShouted && isPassword && b.suffix == "":
		return b.quote != "" && hasDigit(b.value) && b.value != strings.ToUpper(b.value) // a variable's default
	case word == "key" || word == "auth" || b.suffix != "" || operator == "" || strings.ContainsAny(operator, ",("):
		return len(b.value) >= 20 && looksRandom(b.value)
	case looksRandom(b.value):
		return true
	case !isLiteral:
		return isPassword && hasDigit(b.value) && !mentionsSecret(b.value) && b.isSetting()
	case isPassword:
		return !isLabel(b.value)
	case hasDigit(b.value):
		return len(b.value) >= 8
	}
	// A parser's tokens and a map's keys have names for values.
	return len(b.value) >= 16 && !isLabel(b.value) && !strings.ContainsAny(b.value, "._")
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
	changes := 0
	for i := 1; i < len(value); i++ {
		before, now := rune(value[i-1]), rune(value[i])
		if unicode.IsDigit(before) && unicode.IsLetter(now) || unicode.IsLetter(before) && unicode.IsDigit(now) ||
			unicode.IsLower(before) && unicode.IsUpper(now) {
			changes++
		}
	}
	return len(value) >= 12 && changes >= 5 && changes*4 >= len(value)
}

func hasDigit(value string) bool { return strings.ContainsAny(value, "0123456789") }

func mentionsSecret(s string) bool {
	return containsAny(strings.ToLower(s), "pass", "pwd", "secret", "token", "credential", "key", "auth")
}

func containsAny(s string, pieces ...string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(s, piece) })
}
