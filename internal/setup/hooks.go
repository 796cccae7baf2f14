package setup

import (
	"strings"

	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"

	"ralplan/internal/host"
)

// hookEvents are the events that we hear in Claude Code and in Codex.
var hookEvents = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"}

type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
}

func newHookGroup(h host.Host, program, event string) hookGroup {
	results := []string{h.ToolPrefix() + host.PlanTool}
	if h == host.Claude {
		results = append(results, "Agent")
	}
	matchers := map[string]string{"SessionStart": "resume|compact", "PostToolUse": strings.Join(results, "|")}
	return hookGroup{matchers[event], []hookHandler{{"command", hookCommand(h, program)}}}
}

func hookCommand(h host.Host, program string) string {
	if quoted, err := syntax.Quote(program, syntax.LangBash); err == nil {
		program = quoted
	}
	return program + " hook " + string(h)
}

// isBare reports whether the user has put nothing around our command, such as a variable or a pipe.
func isBare(command string) bool {
	words, err := shell.Fields(command, nil)
	return err == nil && len(words) == 3 // the program, hook, and the host
}

// hookList is our part of a hooks.json. Ours go last, since Codex trusts a hook by its position.
type hookList struct {
	host    host.Host
	program string
	events  []string
}

// find returns where our handler for an event is, or "".
func (l hookList) find(doc *jsonFile, event string) string {
	for _, entry := range doc.elements("/hooks/" + event) {
		for _, handler := range append(doc.elements(entry+"/hooks"), entry) {
			command := doc.text(handler + "/command")
			if command == hookCommand(l.host, l.program) || strings.HasSuffix(command, " hook "+string(l.host)) && strings.Contains(command, "ralplan") {
				return handler
			}
		}
	}
	return ""
}

func (l hookList) install(old string) (string, error) {
	doc := openJSON(old)
	if l.host == host.Cursor && !doc.has("/version") {
		set(doc, "/version", 1)
	}
	for _, event := range l.events {
		switch handler := l.find(doc, event); {
		case handler != "":
			if isBare(doc.text(handler + "/command")) {
				set(doc, handler+"/command", hookCommand(l.host, l.program))
			}
		case l.host == host.Cursor:
			push(doc, "/hooks/"+event, hookHandler{Command: hookCommand(l.host, l.program)})
		default:
			push(doc, "/hooks/"+event, newHookGroup(l.host, l.program, event))
		}
	}
	return doc.source, doc.err
}

func (l hookList) remove(old string) (string, error) {
	doc := openJSON(old)
	for _, event := range l.events {
		for handler := l.find(doc, event); handler != "" && doc.err == nil; handler = l.find(doc, event) {
			if group, only := strings.CutSuffix(handler, "/hooks/0"); only && !doc.has(group+"/hooks/1") {
				handler = group
			}
			doc.drop(handler)
		}
	}
	return doc.remains(old, `{"version":1}`)
}

// serverList is our part of an mcp.json. Fields that the user adds to our entry, such as env, stay.
type serverList struct{ server }

const serverPointer = "/mcpServers/ralplan"

func (l serverList) install(old string) (string, error) {
	doc := openJSON(old)
	set(doc, serverPointer+"/type", l.Type)
	set(doc, serverPointer+"/command", l.Command)
	set(doc, serverPointer+"/args", l.Args)
	return doc.source, doc.err
}

func (serverList) remove(old string) (string, error) {
	doc := openJSON(old)
	doc.drop(serverPointer)
	return doc.remains(old)
}
