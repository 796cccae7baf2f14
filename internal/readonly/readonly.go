// Package readonly proves that a shell command changes nothing. It knows a list
// of syntax, of programs and of their flags, and all else is unproven.
package readonly

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"ralplan/internal/text"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxLength = 16 << 10
	// maxBrackets bounds nesting, since the parser recurses.
	maxBrackets = 500
)

// Prove returns nil if command only reads, and else what stands in the way.
func Prove(command string) error {
	if runtime.GOOS == "windows" && differsInPowerShell(command) {
		return errors.New("PowerShell may read it differently")
	}
	script, err := parse(command)
	if err != nil {
		return err
	}
	if disputed().MatchString(command) {
		return errors.New("shells differ on how to read it")
	}
	syntax.Walk(script, func(node syntax.Node) bool {
		if err == nil && node != nil {
			err = proveNode(node)
		}
		return err == nil
	})
	return err
}

// disputed finds what a shell reads otherwise than our parser: control characters,
// a line continued in a comment or in mid-word, and zsh's subscripts and splitting.
var disputed = text.Pattern(`[\r\x00]|#.*\\\n|\S\\\n|\$\w+\[|\$[=~^]`)

func parse(command string) (*syntax.File, error) {
	if len(command) > maxLength || strings.Count(command, "(")+strings.Count(command, "{") > maxBrackets {
		return nil, errors.New("it is too long to check")
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil, fmt.Errorf("it does not parse (%w)", err)
	}
	return script, nil
}

// differsInPowerShell finds quoting and grouping that hide a second command there.
func differsInPowerShell(command string) bool {
	return strings.ContainsAny(command, "`‘’‚‛“”„({") || slices.ContainsFunc(strings.Split(command, `\`)[1:], func(rest string) bool {
		return rest != "" && strings.ContainsAny(rest[:1], "\"';|&<>$#\n")
	})
}

func proveNode(node syntax.Node) error {
	switch n := node.(type) {
	case *syntax.File, *syntax.Comment, *syntax.BinaryCmd, *syntax.Subshell, *syntax.Block, *syntax.IfClause, *syntax.ForClause,
		*syntax.WhileClause, *syntax.TestClause, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted, *syntax.ProcSubst:
		return nil
	case *syntax.CmdSubst:
		if !n.Backquotes && !n.TempFile && !n.ReplyVar {
			return nil
		}
	case *syntax.UnaryTest: // -v and the comparisons of numbers evaluate text as code
		if slices.Contains(strings.Fields("! -d -e -f -n -s -z"), n.Op.String()) {
			return nil
		}
	case *syntax.Stmt:
		if n.Background {
			return errors.New("it runs in the background")
		}
		return nil
	case *syntax.CallExpr:
		return proveCall(words(n.Args))
	case *syntax.Redirect:
		return proveRedirect(n)
	case *syntax.Assign:
		return proveAssignment(n)
	case *syntax.WordIter:
		if !isScratch(n.Name.Value) {
			return fmt.Errorf("it sets %s", n.Name.Value)
		}
		return nil
	case *syntax.ParamExp:
		// An index, a slice and @P all evaluate text as code.
		if n.Param == nil || int(n.End().Offset()-n.Pos().Offset()) > len(n.Param.Value)+len("${}") || n.Excl || n.Index != nil {
			return errors.New("it has an expansion that can run code")
		}
		return nil
	}
	return errors.New("it uses shell syntax that is not checked")
}

func proveRedirect(r *syntax.Redirect) error {
	target := newWord(r.Word)
	if r.N != nil && !isNumber(r.N.Value) {
		return errors.New("a redirection sets a variable")
	}
	switch {
	case r.Op == syntax.WordHdoc:
	case !target.exact:
		return errors.New("it redirects to a file that is not spelled out")
	case target.text == "/dev/null":
	case r.Op == syntax.RdrIn && !strings.HasPrefix(target.text, "/dev/"): // /dev/tcp is the network
	case (r.Op == syntax.DplOut || r.Op == syntax.DplIn) && isNumber(target.text):
	default:
		return fmt.Errorf("it redirects to %s", target.text)
	}
	return nil
}

func proveAssignment(a *syntax.Assign) error {
	if a.Name == nil || a.Index != nil || a.Append {
		return errors.New("it sets a variable")
	}
	switch name := a.Name.Value; {
	case isScratch(name), slices.Contains([]string{"LC_ALL", "LANG", "TZ", "NO_COLOR"}, name):
	case name == "IFS" && a.Value == nil:
	case (name == "PAGER" || name == "GIT_PAGER") && a.Value != nil && newWord(a.Value).is("cat"):
	default:
		return fmt.Errorf("it sets %s", name)
	}
	return nil
}

func proveCall(call []word) error {
	if len(call) == 0 {
		return nil
	}
	if !call[0].exact {
		return errors.New("its program is not spelled out")
	}
	name := call[0].text
	if folder, base := path.Split(name); folder == "/bin/" || folder == "/usr/bin/" {
		name = base
	}
	prove := programNamed(name)
	if prove == nil {
		return fmt.Errorf("%s is not among the programs that only read", name)
	}
	if err := prove(call[1:]); err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	return nil
}

// isScratch reports whether a variable steers no program. Those that do are in capitals,
// but for zsh's paths, the proxies and npm's settings.
func isScratch(name string) bool {
	return syntax.ValidName(name) && name == strings.ToLower(name) &&
		!strings.HasSuffix(name, "path") && !strings.HasSuffix(name, "proxy") && !strings.HasPrefix(name, "npm_")
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
