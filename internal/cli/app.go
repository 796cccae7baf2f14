package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"ralplan/internal/text"
)

// app is what every command shares.
type app struct {
	stdin          *os.File
	stdout, stderr *os.File
	json           bool
	printed        bool // a result has gone to standard output
}

// result prints a command's result: value under --json, and else what show writes.
func result[T any](a *app, value T, show func(w io.Writer)) error {
	a.printed = true
	if !a.json {
		show(a.stdout)
		return nil
	}
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// notef prints a line of progress or advice.
func (a *app) notef(format string, args ...any) {
	fmt.Fprintln(a.stderr, text.Printable(fmt.Sprintf(format, args...)))
}

// argument returns a text argument, which "-" takes from standard input.
func (a *app) argument(arg string) (string, error) {
	if arg != "-" {
		return arg, nil
	}
	content, err := text.Read(a.stdin)
	if err != nil {
		return "", fmt.Errorf("cannot read standard input: %w", err)
	}
	return content, nil
}
