package readonly

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// harmless are the programs that no argument can make write, or start another.
const harmless = `basename cat cd cmp column comm cut df diff dirname du echo false head id jq ls md5sum nl od paste pwd
	readlink realpath rev seq sha256sum shasum sleep stat tac tail tr true type uname wc which whoami
	Get-ChildItem Get-Content Get-Location Select-Object Select-String Test-Path`

func programNamed(name string) proof {
	if slices.Contains(strings.Fields(harmless), name) {
		return anything
	}
	switch name {
	case "grep", "egrep", "fgrep": // Claude Code puts ugrep under these names, and it can run filters
		return usage{letters: "A:B:C:EFGHILPRZabce:f:hilm:noqrsvwxz", names: searchFlags + ` include exclude exclude-dir recursive
			extended-regexp perl-regexp colour binary-files`}.prove
	case "rg":
		return usage{letters: "0A:B:C:E:FHILM:NPST:UVabcd:e:f:g:hij:lm:nopqr:st:uvwx", names: searchFlags + ` help version files glob iglob type type-not
			type-list hidden no-ignore no-ignore-vcs follow smart-case case-sensitive multiline multiline-dotall pcre2 json vimgrep heading
			no-heading column no-line-number count-matches max-columns max-columns-preview max-depth max-filesize replace sort sortr
			stats trim passthru encoding no-config`}.prove
	case "find":
		return usage{oneDash: true, names: `name iname path ipath wholename regex iregex regextype type maxdepth mindepth size empty newer
			newermt mtime mmin ctime perm user executable prune print print0 printf ls quit not a and o or xdev L E`}.prove
	case "fd":
		return usage{letters: "0E:FHILS:ad:e:gipst:u", names: "hidden no-ignore extension type exclude glob max-depth full-path absolute-path"}.prove
	case "tree":
		return usage{letters: "FI:L:P:adfhis", names: "gitignore dirsfirst noreport prune"}.prove
	case "sort":
		return usage{letters: "Vbdfghk:nrst:uz", names: "reverse unique numeric-sort key field-separator"}.prove
	case "uniq":
		return usage{letters: "cdiu", names: "count", operands: atMost(1)}.prove
	case "file":
		return usage{letters: "Lbi", names: "brief mime mime-type"}.prove
	case "test", "[":
		return usage{oneDash: true, names: "d e f n r s w x z L eq ne lt le gt ge"}.prove
	case "command":
		return subcommands(map[string]proof{"-v": anything})
	case "date":
		return usage{letters: "u", operands: func(operands []word) error { return cmp.Or(atMost(1)(operands), script(`^\+`)(operands)) }}.prove
	case "printf": // %n sets a variable, and zsh evaluates the argument of %d
		return usage{operands: script(`^(?:[^%\\]|\\[nt\\]|%%|%-?\d*s)*$`)}.prove
	case "sed":
		return usage{letters: "Enr", operands: script(sedScript)}.prove
	case "awk":
		return usage{letters: "F:v:", operands: proveAwk}.prove
	case "xargs":
		return proveXargs
	case "git":
		return proveGit
	}
	return toolchains()[name]
}

const searchFlags = `regexp file fixed-strings ignore-case invert-match word-regexp line-regexp line-number count color
	files-with-matches files-without-match with-filename no-filename only-matching max-count context after-context before-context
	quiet no-messages null text`

// A sed script may print, delete and substitute. The commands and flags w and e are left out.
const (
	sedPattern = `(?:[^/\\\[\n]|\\.|\[\^?[^/\\\[\]^\n][^/\\\[\]\n]*\])*`
	sedAddress = `(?:\d+|\$|/` + sedPattern + `/)`
	sedCommand = `(?:` + sedAddress + `(?:,\+?` + sedAddress + `)?)? *!?(?:[pdq=]|s/` + sedPattern + `/(?:[^/\\\n]|\\.)*/[gpI\d]*)`
	sedScript  = `^` + sedCommand + `(?: *; *` + sedCommand + `)* *;?$`
)

var errScript = errors.New("gets a script or a format that is not known to be harmless")

// script matches the first operand against a pattern.
func script(pattern string) proof {
	return func(operands []word) error {
		if len(operands) > 0 && (!operands[0].exact || !regexp.MustCompile(pattern).MatchString(operands[0].text)) {
			return errScript
		}
		return nil
	}
}

// proveAwk judges every operand as the program, since a flag's value is among them.
func proveAwk(operands []word) error {
	comparisons := strings.NewReplacer(">=", "", "||", "")
	for _, operand := range operands {
		program := comparisons.Replace(operand.text)
		if !operand.exact || strings.ContainsAny(program, ">|@\n") ||
			slices.ContainsFunc([]string{"system", "getline", "/inet", "ARGV"}, func(s string) bool { return strings.Contains(program, s) }) {
			return errScript
		}
	}
	return nil
}

// proveXargs allows only the programs whose arguments do not matter.
func proveXargs(args []word) error {
	for len(args) > 0 && (args[0].is("-0") || args[0].is("-r") || args[0].is("-n1")) {
		args = args[1:]
	}
	if len(args) > 0 && !slices.ContainsFunc(strings.Fields(harmless+" grep"), args[0].is) {
		return errors.New("starts a program with arguments that cannot be seen")
	}
	return proveCall(args)
}

func toolchains() map[string]proof {
	version := subcommands(map[string]proof{"--version": atMost(0)})
	viewing := usage{letters: "L:R:cq:s:", names: "repo json jq comments limit state author label search name-only log log-failed branch"}.prove
	plain := usage{letters: "h", names: "json help"}.prove
	return each(map[string]proof{
		"go": subcommands(map[string]proof{
			"list":    usage{oneDash: true, names: "m f e json deps test find tags"}.prove,
			"doc":     usage{oneDash: true, names: "all c cmd short src u"}.prove,
			"env":     usage{oneDash: true, names: "json changed"}.prove,
			"version": usage{oneDash: true, names: "m"}.prove,
			"mod":     subcommands(each(map[string]proof{}, "graph why", usage{oneDash: true, names: "m"}.prove)),
		}),
		"gh": subcommands(each(map[string]proof{}, "pr issue run repo release",
			subcommands(each(map[string]proof{}, "view list diff checks status", viewing)))),
		// Under an agent, open prints a link that cannot approve.
		"ralplan": subcommands(each(map[string]proof{
			"open":    usage{names: "once"}.prove,
			"context": usage{names: "json limit"}.prove,
		}, "status list show check next gate doctor help --help --version", plain)),
	}, "node python python3", version)
}
