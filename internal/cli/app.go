package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"ralplan/internal/approval"
	"ralplan/internal/config"
	"ralplan/internal/repo"
	"ralplan/internal/store"
	"ralplan/internal/text"
)

// app is what every command shares.
type app struct {
	stdin          *os.File
	stdout, stderr *os.File
	json           bool
	printed        bool // a result has gone to standard output
	explained      bool // the command's error has gone to standard error

	opened *repo.Repo
}

// repo opens the repository around the working folder.
func (a *app) repo() (*repo.Repo, error) {
	if a.opened != nil {
		return a.opened, nil
	}
	var err error
	a.opened, err = repo.Open(".")
	return a.opened, err
}

func (a *app) settings() (config.Settings, error) {
	r, err := a.repo()
	if err != nil {
		return config.Settings{}, err
	}
	return config.Load(r.Root())
}

func (a *app) store() (store.Store, error) {
	r, err := a.repo()
	if err != nil {
		return store.Store{}, err
	}
	return store.Open(r.Root()), nil
}

func (a *app) ledger() (*approval.Ledger, error) {
	r, err := a.repo()
	if err != nil {
		return nil, err
	}
	return approval.Open(r)
}

// atTerminal reports whether a person can be asked something.
func (a *app) atTerminal() bool {
	return term.IsTerminal(int(a.stdin.Fd())) && term.IsTerminal(int(a.stderr.Fd()))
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

// file returns the text of a file argument, which "-" takes from standard input.
func (a *app) file(arg string) (string, error) {
	if arg == "-" {
		return a.argument(arg)
	}
	return text.ReadFile(arg)
}
