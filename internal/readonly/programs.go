package readonly

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// harmless are the programs that no argument can make write, or start another.
const harmless = `basename cat cd cmp column comm cut df diff dirname du echo false head id jq ls md5sum nl od paste printenv ps pwd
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
		return proveFind
	case "fd":
		return usage{letters: "0E:FHILS:ad:e:gipst:u", names: "hidden no-ignore extension type exclude glob max-depth full-path absolute-path"}.prove
	case "tree":
		return usage{letters: "FI:L:P:adfhis", names: "charset gitignore dirsfirst noreport prune"}.prove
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
	case "env":
		return atMost(0)
	case "set":
		return usage{letters: "eoux", operands: every(`^pipefail$`)}.prove
	case "read":
		return usage{letters: "r", operands: func(names []word) error {
			if slices.ContainsFunc(names, func(name word) bool { return !name.exact || !isScratch(name.text) }) {
				return errors.New("sets a variable that may steer a program")
			}
			return nil
		}}.prove
	case "date":
		return usage{letters: "u", operands: every(`^\+`)}.prove
	case "printf": // %n sets a variable, and zsh evaluates the argument of %d
		return usage{operands: script(`^(?:[^%\\]|\\[nt\\]|%%|%-?\d*s)*$`)}.prove
	case "sed":
		return proveSed
	case "awk":
		return proveAwk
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

// proveStarted judges a program that xargs or find starts, with arguments that cannot be seen.
// Neither goes through the shell, so grep is the real one.
func proveStarted(call []word) error {
	if len(call) > 0 && !slices.ContainsFunc(strings.Fields(harmless+" grep"), call[0].is) {
		return errors.New("starts a program with arguments that cannot be seen")
	}
	return proveCall(call)
}

func proveXargs(args []word) error {
	for len(args) > 1 {
		switch flag, value := args[0], args[1]; {
		case flag.is("-I") && value.is("{}"), flag.is("-n") && value.matches(`^\d+$`):
			args = args[2:]
		case flag.matches(`^-(0|r|n\d+|I\{\})$`):
			args = args[1:]
		default:
			return proveStarted(args)
		}
	}
	return proveStarted(args)
}

func proveFind(args []word) error {
	tests := usage{oneDash: true, names: `name iname path ipath wholename regex iregex regextype type maxdepth mindepth size empty newer
		newermt mtime mmin ctime perm user executable prune print print0 printf ls quit not a and o or xdev L E`}
	start := slices.IndexFunc(args, func(w word) bool { return w.is("-exec") })
	if start < 0 {
		return tests.prove(args)
	}
	call := args[start+1:]
	// A word that is not spelled out could be the end, with more of find's own after it.
	end := slices.IndexFunc(call, func(w word) bool { return !w.exact || w.is(";") || w.is("+") })
	if end < 0 || !call[end].exact {
		return errHidden
	}
	return cmp.Or(tests.prove(args[:start]), proveStarted(call[:end]), proveFind(call[end+1:]))
}
