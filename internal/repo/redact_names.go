package repo

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"ralplan/internal/text"
)

// maxLead is how far from a secret word its name starts, or a string that is assigned to it.
const maxLead = 40

// secretWords are the parts of names that promise a secret, longer ones first.
var secretWords = sync.OnceValue(func() (byFirstByte *[256][]string) {
	byFirstByte = new([256][]string)
	for word := range strings.FieldsSeq(`passphrase password passwd pass pwd pw psk secret token credentials credential key auth
		비밀번호 패스워드 비번 パスワード 密码 密碼`) {
		byFirstByte[word[0]|0x20] = append(byFirstByte[word[0]|0x20], word)
	}
	return byFirstByte
})

var (
	// leadPattern matches the rest of a name, and what leads from it to a value:
	// as an attribute or a field, by assignment, in an element, or loosely.
	leadPattern = text.Pattern(`^(\w*)(?:` +
		`(["'],? ?"?value"? ?[:=] ?)|` +
		`\\?["']?[\])]?(?:(?:: ?| )&?(?i:str|string))?\**([ \t]*(?:[:?]=|=>|[:=]-?|：|\|\||\?\?)(?:\*\* )?[\t\p{Zs}]*)|` +
		`"?(>)|` +
		`(["'], ?|\(| is | *\| |[ \t]+))` +
		"(?:(?i:[bru@])?(\\\\?[\"'`]))?")
	// farLeadPattern matches up to a string that is assigned past a type or inside a call.
	farLeadPattern = text.Pattern(`^["']?(?:\W(?:&'static|[^"'])*)?[=:][^"']*["']+`)
	// danglingPattern matches a line that leaves its value to the next one, and
	// fieldPattern the start of a line that gives the value of the name above it.
	danglingPattern      = text.Pattern(`([\w.-]+)["']?(?:,| \{|</key>|( ?= ?[(\\]?| ?: ?(?:[|>]-?)?))?$`)
	fieldPattern         = text.Pattern(`^(?:"?(?:value|default)"? *[:=] *|<string>)`)
	laterArgumentPattern = text.Pattern(`["'], ?["'][^"']*`)
)

// nextSecretWord returns where the next one is, or the end of s.
func nextSecretWord(s string, from int) (start, end int) {
	words := secretWords()
	for at := from; at < len(s); at++ {
		for _, word := range words[s[at]|0x20] {
			if end := at + len(word); end <= len(s) && s[at+1]|0x20 == word[1]|0x20 && strings.EqualFold(s[at:end], word) {
				return at, end
			}
		}
	}
	return len(s), len(s)
}

func mentionsSecret(s string) bool {
	start, _ := nextSecretWord(s, 0)
	return start < len(s)
}

// values redacts the literal values of names such as password and api_key.
func (r redactor) values(line string) string {
	var out strings.Builder
	done := 0
	for start, end := nextSecretWord(line, 0); start < len(line); start, end = nextSecretWord(line, max(end, done)) {
		if from, to := r.secretAfter(line, start, end); from < to {
			out.WriteString(line[done:from] + marker)
			done = to
		}
	}
	if done == 0 {
		return line
	}
	return out.String() + line[done:]
}

// secretAfter returns where the secret is that a word in line promises, if it is there.
func (r redactor) secretAfter(line string, start, end int) (from, to int) {
	window := func(at, size int) string { return line[at:min(at+size, len(line))] }
	before, word := line[max(start-maxLead, 0):start], line[start:end]
	b := binding{word: strings.ToLower(word), promise: promiseOf(before, word)}
	if isChance := b.word == "pw" && end < len(line) && isWordByte(line[end]); isChance || b.promise == nothing {
		return 0, 0
	}
	b.isShouted = word == strings.ToUpper(word) && word != b.word
	b.isFlag = strings.HasPrefix(before[strings.LastIndexByte(before, ' ')+1:], "--")
	if lead := leadPattern().FindStringSubmatch(window(end, judgedLength)); lead != nil {
		b.suffix, b.operator, b.quote, b.isLoose = lead[1], lead[3]+lead[4]+lead[5], lead[6], lead[5] != ""
		if lead[2] != "" {
			b.operator = ":"
		}
		from = end + len(lead[0])
		b.value = r.valueOf(b, window(from, judgedLength))
		if b.rest = line[from+len(b.value):]; r.isSecret(b) {
			return from, from + r.extent(b, line[from:])
		}
	}
	if after := window(end, maxLead); strings.ContainsAny(after, `"'`) {
		if lead := farLeadPattern().FindString(after); lead != "" {
			from, b.quote = end+len(lead), lead[len(lead)-1:]
			if value := r.valueOf(b, window(from, judgedLength)); b.promise.isKeptByLooks(value) {
				return from, from + r.extent(b, line[from:])
			}
		}
	}
	return 0, 0
}

func promiseOf(before, word string) promise {
	qualifier := strings.TrimRight(strings.ToLower(before), "_.-")
	switch strings.ToLower(word) {
	case "pass", "pw", "psk":
		last, _ := utf8.DecodeLastRuneInString(before)
		startsWord := !unicode.IsLetter(last) || unicode.IsLower(last) && unicode.IsUpper(rune(word[0]))
		if !startsWord && !hasAnySuffix(qualifier, "require", "store", "key") {
			return nothing // as in bypass
		}
	case "key":
		if strings.HasSuffix(qualifier, "secret") {
			return password
		}
		if hasAnySuffix(qualifier, "api", "access", "private", "signing", "encryption", "master", "auth", "account", "license", "app") {
			return credential
		}
		return perhaps
	case "auth":
		return perhaps
	case "token", "credential", "credentials":
		return credential
	}
	return password
}

// loginArguments redacts a password that is given to a call by its place, after the user's name.
func loginArguments(line string) string {
	if !containsAny(line, `", "`, `', '`, `","`, `','`) || !containsAny(strings.ToLower(line), "login", "connect", "auth", "credential") {
		return line
	}
	return laterArgumentPattern().ReplaceAllStringFunc(line, func(argument string) string {
		if value := strings.TrimLeft(argument, `"', `); looksMadeUp(value) {
			return strings.TrimSuffix(argument, value) + marker
		}
		return argument
	})
}

// wrapped redacts a value whose name is on the line before.
func (r redactor) wrapped(before, line string) string {
	if before = strings.TrimSpace(before); len(before) > judgedLength || !mentionsSecret(before) {
		return line
	}
	value := strings.TrimLeft(line, " \t")
	field := fieldPattern().FindString(value)
	isBlock := strings.HasPrefix(value, "- ") || strings.ContainsAny(before, "|>")
	if field == "" && (strings.Contains(value, ":") || !isBlock && !hasAnyPrefix(value, `"`, "'", "`")) {
		return line
	}
	match := danglingPattern().FindStringSubmatch(before)
	if match == nil || field == "" && match[2] == "" {
		return line
	}
	name := match[1] + " = "
	if field == "<string>" {
		name = match[1] + ">"
	}
	value = strings.TrimPrefix(value[len(field):], "- ")
	return line[:len(line)-len(value)] + strings.TrimPrefix(r.values(name+value), name)
}
