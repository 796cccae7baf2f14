package repo

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// assignment matches the end of a name that promises a secret, what binds it,
// and the value: in one of three kinds of quotes, or bare.
var assignment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(pass(?:word|wd|phrase)|(?:\b|_)pass|pwd|secret|token|credentials?|` +
		`(?:api|access|secret|private|signing|encryption|master|auth|account|license|app)[_.-]?key(?:_base)?)` +
		`(\\?["']?\]?(?:(?:: ?| )&?(?:str|string))?[ \t]*(?::=|=>|[:=])[ \t]*|["'], ?|>|\()` +
		"(?:[bru@]?\\\\?\"([^\"]*?)\\\\?\"|[bru]?'([^']*)'|`([^`]*)`|([^\\s\"'`<&;,]+))")
})

var secretWords = []string{"pass", "pwd", "secret", "token", "credential", "key"}

// assignments redacts the literal values of names such as password and api_key.
func (r redactor) assignments(line string) string {
	if !mentionsSecret(line) {
		return line
	}
	var out strings.Builder
	done := 0
	for at := 0; at < len(line); {
		match := assignment().FindStringSubmatchIndex(line[at:])
		if match == nil {
			break
		}
		group := 3
		for match[2*group] < 0 {
			group++
		}
		from, to := at+match[2*group], at+match[2*group+1]
		b := binding{
			name: line[at+match[2] : at+match[3]], operator: line[at+match[4] : at+match[5]],
			value: line[from:to], rest: line[to:], isQuoted: group < 6,
		}
		if at = to; r.isSecret(b) {
			out.WriteString(line[done:from] + marker)
			done = to
		} else if b.isQuoted {
			at = from // a connection string may hold a password of its own
		}
	}
	return out.String() + line[done:]
}

type binding struct {
	name, operator, value, rest string
	isQuoted                    bool
}

func (r redactor) isSecret(b binding) bool {
	name := strings.ToLower(b.name)
	isPassword := containsAny(name, "pass", "pwd", "secret")
	isArgument := strings.ContainsAny(b.operator, ",(")
	isElement := b.operator == ">" && strings.HasPrefix(b.rest, "</")
	isVariable := b.operator == "=" && b.name == strings.ToUpper(b.name)
	switch {
	case len(b.value) < 6 || isPlaceholder(b.value) || b.operator == ">" && !isElement:
		return false
	case isArgument:
		return b.isQuoted && looksRandom(b.value)
	case b.isQuoted || isElement || isVariable || r.isConfig:
		return looksRandom(b.value) || isPassword && !isLabel(b.value) || len(b.value) >= 12 && hasDigit(b.value) && !isPath(b.value)
	case strings.ContainsAny(b.value, ".()[]{}*"):
		return false // an expression
	}
	return looksRandom(b.value) || isPassword && hasDigit(b.value) && !mentionsSecret(b.value) && b.isSetting()
}

// isSetting tells "password: x1" and "Password=x1;" from a field or an argument in code.
func (b binding) isSetting() bool {
	isWholeLine := strings.TrimSpace(b.operator) == ":" && strings.TrimSpace(b.rest) == ""
	return isWholeLine || b.operator == "=" && !strings.HasPrefix(b.rest, ",")
}

// isPlaceholder reports a reference to a secret, a template or prose.
func isPlaceholder(value string) bool {
	return strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' }) ||
		containsAny(value, marker, "${", "$(", "{{", "#{", "%s", "%v", "%(", "://", "...", "***") ||
		strings.ContainsAny(value[:1], "<{[(/") ||
		value[0] == '$' && !strings.ContainsFunc(value[1:], func(r rune) bool { return r != '_' && r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// isLabel reports a value that names something, as DB_PASSWORD, "required" or
// "auth.password" do.
func isLabel(value string) bool {
	if strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("_-./:", r) }) {
		return false
	}
	if slices.Contains([]string{"string", "required", "optional", "boolean", "hidden", "inherit", "password", "secret"}, strings.ToLower(value)) {
		return true
	}
	isPlainWord := value == strings.ToLower(value) && !strings.ContainsAny(value, "_./:")
	return !isPlainWord && mentionsSecret(value)
}

// looksRandom reports text that changes between digits, small and capital
// letters more often than any name does.
func looksRandom(value string) bool {
	changes := 0
	for i := 1; i < len(value); i++ {
		before, now := rune(value[i-1]), rune(value[i])
		if unicode.IsDigit(before) && unicode.IsLetter(now) || unicode.IsLetter(before) && unicode.IsDigit(now) ||
			unicode.IsLower(before) && unicode.IsUpper(now) {
			changes++
		}
	}
	return len(value) >= 12 && changes >= 5 && changes*5 >= len(value)
}

func hasDigit(value string) bool { return strings.ContainsAny(value, "0123456789") }

func isPath(value string) bool { return hasAnyPrefix(value, "./", "../", "~/") }

func mentionsSecret(s string) bool { return containsAny(strings.ToLower(s), secretWords...) }

func containsAny(s string, pieces ...string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(s, piece) })
}
