package setup

import (
	"cmp"
	"os"
	"path/filepath"

	"ralplan/internal/consensus"
	"ralplan/internal/host"
)

// skillSharers read the same skill file, which is the first of their files.
var skillSharers = map[host.Host]host.Host{host.Codex: host.Cursor, host.Cursor: host.Codex}

// longWait is how long a tool waits for a run where we can set the host's limit.
// It ends before a prompt cache of five minutes does.
const longWait = "4m"

func (t Target) files() ([]file, error) {
	command, err := program()
	if err != nil {
		return nil, err
	}
	top, err := t.top()
	if err != nil {
		return nil, err
	}
	folder := t.folder(top)
	skill := []file{{filepath.Join(top, ".agents", "skills", "ralplan", "SKILL.md"), markdown("skill.md", page{})}}
	switch t.Host {
	case host.Claude:
		// Claude Code loads a plugin that lies among the skills. OMC may have skills/ralplan.
		return within(filepath.Join(folder, "skills", "ralplan-plugin"), claudePlugin(command)), nil
	case host.Codex:
		return append(skill, within(folder, codexFiles(command))...), nil
	default:
		return append(skill, within(folder, cursorFiles(command))...), nil
	}
}

func (t Target) top() (string, error) {
	if t.User {
		return os.UserHomeDir()
	}
	return t.Root, nil
}

// folder is the host's own folder.
func (t Target) folder(top string) string {
	moved := ""
	if t.User {
		moved = os.Getenv(map[host.Host]string{host.Claude: "CLAUDE_CONFIG_DIR", host.Codex: "CODEX_HOME"}[t.Host])
	}
	return cmp.Or(moved, filepath.Join(top, "."+string(t.Host)))
}

// userFile is the path of a file in the user's folder for a host.
func userFile(h host.Host, name string) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(Target{Host: h, User: true}.folder(home), filepath.FromSlash(name))
}

func within(folder string, files []file) []file {
	for i := range files {
		files[i].path = filepath.Join(folder, filepath.FromSlash(files[i].path))
	}
	return files
}

// server is the entry for our MCP server.
type server struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

func newServer(command string, h host.Host, args ...string) server {
	return server{"stdio", command, append([]string{"mcp", "--host", string(h)}, args...)}
}

func cursorFiles(command string) []file {
	events := []string{"beforeSubmitPrompt", "preToolUse", "beforeShellExecution", "beforeMCPExecution", "afterMCPExecution"}
	files := []file{
		{"mcp.json", serverList{newServer(command, host.Cursor, "--root", "${workspaceFolder}")}},
		{"hooks.json", hookList{host.Cursor, command, events}},
	}
	for _, role := range consensus.Planning.Roles() {
		name := host.Cursor.Agent(string(role))
		files = append(files,
			file{"rules/" + string(role) + ".mdc", markdown("rule.mdc", page{Role: role})},
			file{"agents/" + name + ".md", markdown("agent.md", page{Name: name, Role: role})})
	}
	return files
}
