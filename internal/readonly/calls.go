package readonly

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// wrappers run the program that their arguments name.
const wrappers = "bash bunx command doas env eval exec nice nohup npx pnpx screen script setsid sh sudo time timeout tmux unbuffer watch xargs zsh"

// Calls lists the programs that a command appears to start, each with its
// arguments. It looks through wrappers such as env and sh -c, and proves nothing.
func Calls(command string) [][]string {
	script, err := parse(command)
	if err != nil {
		return nil
	}
	var calls [][]string
	add := func(call []string) {
		program := path.Base(strings.ReplaceAll(call[0], `\`, "/"))
		calls = append(calls, append([]string{strings.TrimSuffix(strings.ToLower(program), ".exe")}, call[1:min(len(call), 32)]...))
	}
	for node := range syntax.Preorder(script) {
		expression, ok := node.(*syntax.CallExpr)
		if !ok || len(expression.Args) == 0 {
			continue
		}
		var call []string
		for _, w := range words(expression.Args) {
			call = append(call, w.text)
		}
		add(call)
		if slices.Contains(strings.Fields(wrappers), calls[len(calls)-1][0]) {
			wrapped := strings.FieldsFunc(strings.Join(call[1:], " "), func(r rune) bool { return strings.ContainsRune(" \t\n;&|()'\"", r) })
			for i := range wrapped {
				add(wrapped[i:])
			}
		}
	}
	return calls
}
