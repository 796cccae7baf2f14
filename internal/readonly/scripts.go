package readonly

import (
	"errors"
	"slices"
	"strings"
)

var errScript = errors.New("gets a script or a format that is not known to be harmless")

// every matches each operand against a pattern.
func every(pattern string) proof {
	return func(operands []word) error {
		if slices.ContainsFunc(operands, func(w word) bool { return !w.matches(pattern) }) {
			return errScript
		}
		return nil
	}
}

// script matches the first operand against a pattern.
func script(pattern string) proof {
	return func(operands []word) error { return every(pattern)(operands[:min(len(operands), 1)]) }
}

// sedScript may print, delete and substitute. The commands and flags w and e are left out.
func sedScript() string {
	const (
		pattern = `(?:[^/\\\[\n]|\\.|\[\^?[^/\\\[\]^\n][^/\\\[\]\n]*\])*`
		address = `(?:\d+|\$|/` + pattern + `/)`
		slashed = `s/` + pattern + `/(?:[^/\\\n]|\\.)*/[gpI\d]*`
	)
	action := `(?:[pdq=]|` + slashed + `|` + strings.ReplaceAll(slashed, "/", `\|`) + `|` + strings.ReplaceAll(slashed, "/", "#") + `)`
	list := func(item string) string { return item + `(?: *; *` + item + `)* *;?` }
	return `^` + list(`(?:`+address+`(?:,\+?`+address+`)?)? *!?(?:`+action+`|\{ *`+list(action)+` *\})`) + `$`
}

// proveSed takes the first operand for a script even beside -e, as BSD's sed may.
func proveSed(args []word) error {
	harmless := script(sedScript())
	var rest []word
	for i, arg := range args {
		if !arg.is("-e") {
			rest = append(rest, arg)
		} else if err := harmless(args[i+1:]); err != nil {
			return err
		}
	}
	return usage{letters: "Enr", operands: harmless}.prove(rest)
}

func proveAwk(args []word) error {
	for len(args) > 1 && args[0].matches(`^-[Fv]`) && args[1].exact {
		if len(args[0].text) == len("-F") {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return nil
	}
	// Only after a print can > and | send output elsewhere.
	_, printed, _ := strings.Cut(strings.NewReplacer(">=", "", "||", "").Replace(args[0].text), "print")
	if !args[0].exact || args[0].matches(`^-|system|getline|ARGV|[@\n]`) || strings.ContainsAny(printed, ">|") {
		return errScript
	}
	return usage{}.prove(args)
}
