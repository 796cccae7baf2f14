package readonly

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// proof judges a program's arguments. Its error reads on from the program's name.
type proof func(args []word) error

// usage is a way to call a program that only reads.
type usage struct {
	// letters are the short flags, as getopt spells them: a colon follows one that takes a value.
	letters string
	// names are the long flags without their dashes, separated by white space.
	names string
	// oneDash is for programs that spell long flags as -name.
	oneDash bool
	// operands judges what is not a flag. Nil takes anything.
	operands proof
}

var errHidden = errors.New("gets an argument that could expand to a flag, as *.go can and ./*.go cannot")

// prove reads a flag's separate value as one more flag or operand, so that being
// wrong about which flags take a value can never hide one.
func (u usage) prove(args []word) error {
	var operands []word
	mayBeValue := false
	for i, arg := range args {
		if arg.is("--") && !mayBeValue && !u.oneDash {
			operands = append(operands, args[i+1:]...)
			break
		}
		mayBeValue = false
		switch {
		case arg.splits || !arg.exact && arg.text == "":
			return errHidden
		case !strings.HasPrefix(arg.text, "-") || arg.is("-"):
			operands = append(operands, arg)
		case !arg.exact && !strings.Contains(arg.text, "="):
			return errHidden
		default:
			var known bool
			if known, mayBeValue = u.flag(arg.text); !known {
				return fmt.Errorf("has the flag %s, which is not known to be harmless", arg.text)
			}
		}
	}
	if u.operands == nil {
		return nil
	}
	return u.operands(operands)
}

// flag reports whether a flag is listed, and whether the next argument may be its value.
func (u usage) flag(text string) (known, wantsValue bool) {
	switch {
	case text == "--" || isNumber(strings.TrimRight(text[1:], "ckMG")): // head -5, find -size -10k
		return true, false
	case strings.HasPrefix(text, "--") || u.oneDash:
		name, _, attached := strings.Cut(strings.TrimLeft(text, "-"), "=")
		return slices.Contains(strings.Fields(u.names), name), !attached
	}
	for i := 1; i < len(text); i++ {
		at := strings.IndexByte(u.letters, text[i])
		if at < 0 || text[i] == ':' {
			return false, false
		}
		if strings.HasPrefix(u.letters[at+1:], ":") {
			return true, i == len(text)-1
		}
	}
	return true, false
}

func anything([]word) error { return nil }

// atMost is for a program that writes to, or creates, a further operand.
func atMost(n int) proof {
	return func(operands []word) error {
		if len(operands) > n || slices.ContainsFunc(operands, func(w word) bool { return !w.exact }) {
			return errors.New("may write when it gets these arguments")
		}
		return nil
	}
}

// subcommands judges by the first argument.
func subcommands(proofs map[string]proof) proof {
	return func(args []word) error {
		name := ""
		if len(args) > 0 {
			if name = args[0].text; !args[0].exact {
				return errHidden
			}
			args = args[1:]
		}
		prove := proofs[name]
		if prove == nil {
			return errors.New(strings.TrimSpace(name + " is not among the commands that only read"))
		}
		return prove(args)
	}
}

// each gives several names one proof.
func each(proofs map[string]proof, names string, prove proof) map[string]proof {
	for name := range strings.FieldsSeq(names) {
		proofs[name] = prove
	}
	return proofs
}
