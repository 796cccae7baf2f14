package check

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxCommand bounds a command, and with it the depth to which its parser recurses.
const maxCommand = 8 << 10

func parseShell(command string) (*syntax.File, error) {
	if len(command) > maxCommand {
		return nil, errTooLong
	}
	return syntax.NewParser().Parse(strings.NewReader(command), "")
}

// calls returns the words of each simple command in a line. A word that is not plain text is "".
func calls(command string) [][]string {
	file, err := parseShell(command)
	if err != nil {
		return nil
	}
	var all [][]string
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			words := make([]string, len(call.Args))
			for i, arg := range call.Args {
				words[i] = arg.Lit()
			}
			all = append(all, words)
		}
		return true
	})
	return all
}

var errTooLong = errors.New("it is longer than 8 KB")
