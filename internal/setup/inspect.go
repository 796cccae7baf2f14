package setup

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"ralplan/internal/host"
	"ralplan/internal/text"
)

// State is one place where ralplan is set up.
type State struct {
	Host string `json:"host"`
	// Scope is project, user or marketplace.
	Scope string `json:"scope"`
	// Problems each say how to mend them.
	Problems []string `json:"problems"`
}

// Inspect finds where ralplan is set up for the project at root. It writes nothing.
func Inspect(root string) []State {
	states := []State{}
	for _, h := range host.All {
		for _, t := range []Target{{h, root, false}, {h, root, true}} {
			if t.installed() {
				states = append(states, State{string(h), t.Scope(), t.Problems()})
			}
		}
	}
	if plugins, _ := text.ReadFile(userFile(host.Claude, "plugins/installed_plugins.json")); strings.Contains(plugins, `"ralplan@`) {
		state := State{string(host.Claude), "marketplace", []string{}}
		if _, err := exec.LookPath("ralplan"); err != nil {
			state.Problems = append(state.Problems, "the plugin needs ralplan on the PATH; add its folder")
		}
		states = append(states, state)
	}
	return states
}

// Scope is "project" or "user".
func (t Target) Scope() string {
	if t.User {
		return "user"
	}
	return "project"
}

// installed reports whether any file but a shared one holds something of ours.
func (t Target) installed() bool {
	files, err := t.files()
	if _, shares := skillSharers[t.Host]; shares && err == nil {
		files = files[1:]
	}
	return slices.ContainsFunc(files, func(f file) bool {
		changes, err := t.changes([]file{f}, editor.remove)
		if err != nil {
			content, _ := read(f.path)
			return strings.Contains(content, "ralplan")
		}
		return len(changes) > 0
	})
}

// Problems lists what keeps ralplan from working in a target.
func (t Target) Problems() []string {
	command := "ralplan setup " + string(t.Host)
	if t.User {
		command += " --user"
	}
	problems := []string{}
	changes, err := t.Install()
	if err != nil {
		return append(problems, err.Error())
	}
	for _, change := range changes {
		if change.Action == Keep {
			problems = append(problems, fmt.Sprintf("%s is not ralplan's; to have ours, move it and run `%s`", change.Path, command))
		}
	}
	if i := slices.IndexFunc(changes, func(c Change) bool { return c.Action != Keep }); i >= 0 {
		problems = append(problems, fmt.Sprintf("%s is missing or out of date; run `%s`", changes[i].Path, command))
	}
	if t.Host == host.Claude && !t.User && !claudeTrusts(t.Root) {
		problems = append(problems, "Claude Code does not trust this project yet, so it skips the plugin; start it here, say yes, and type /reload-plugins")
	}
	if t.Host == host.Codex {
		problems = append(problems, t.codexProblems()...)
	}
	return problems
}
