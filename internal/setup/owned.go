package setup

import (
	"embed"
	"encoding/json"
	"errors"
	"strings"
	"text/template"

	"ralplan/internal/consensus"
	"ralplan/internal/role"
)

// owned is a file that is ours from its first byte to its last.
type owned struct {
	content string
	// sign is in every version of the file, and tells it from another's of the same name.
	sign string
}

var errForeign = errors.New("the file is not ralplan's")

func (o owned) install(old string) (string, error) {
	if old != "" && !strings.Contains(old, o.sign) {
		return "", errForeign
	}
	return lineEnds(old, o.content), nil
}

func (o owned) remove(old string) (string, error) {
	if strings.Contains(old, o.sign) {
		return "", nil
	}
	return old, nil
}

//go:embed templates
var templates embed.FS

const mark = "<!-- ralplan setup writes this file. -->"

// page is what the templates are filled with.
type page struct {
	Name string
	Role consensus.Role
	// Tools is the list for Claude Code, and empty for the other hosts.
	Tools string
}

func (page) Mark() string     { return mark }
func (p page) Prompt() string { return role.Prompt(p.Role) }

func markdown(name string, p page) owned {
	var out strings.Builder
	if err := template.Must(template.ParseFS(templates, "templates/"+name)).Execute(&out, p); err != nil {
		panic(err)
	}
	return owned{out.String(), mark}
}

// indented encodes one of our own values, which cannot fail.
func indented[T any](value T, margin, step string) string {
	data, err := json.MarshalIndent(value, margin, step)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func document[T any](value T) owned { return owned{indented(value, "", "  ") + "\n", "ralplan"} }
