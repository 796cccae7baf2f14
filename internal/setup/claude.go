package setup

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"ralplan/internal/consensus"
	"ralplan/internal/host"
	"ralplan/internal/repo"
)

const manifestFolder = ".claude-plugin"

type manifest struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	Author      struct {
		Name string `json:"name"`
	} `json:"author"`
}

// claudePlugin holds no role's duties: an agent gets them in its brief, from the
// program, so the plugin cannot fall behind it. The four have one prompt, and so one cache.
func claudePlugin(command string) []file {
	h := host.Claude
	about := manifest{Name: "ralplan", Version: "1.0.0", Description: "Argue a plan to consensus before any code changes. Needs the ralplan program on the PATH."}
	about.Author.Name = "ralplan"
	hooks := map[string][]hookGroup{}
	for _, event := range hookEvents {
		hooks[event] = []hookGroup{newHookGroup(h, command, event)}
	}
	files := []file{
		{manifestFolder + "/plugin.json", document(about)},
		{".mcp.json", document(map[string]map[string]server{"mcpServers": {"ralplan": newServer(command, h, "--wait", longWait)}})},
		{"hooks/hooks.json", document(map[string]map[string][]hookGroup{"hooks": hooks})},
		{"skills/ralplan/SKILL.md", markdown("skill.md", page{Tools: h.ToolPrefix() + "*"})},
	}
	tools := []string{h.ToolPrefix() + host.BriefTool, h.ToolPrefix() + host.SubmitTool}
	for _, tool := range repo.Tools() {
		tools = append(tools, h.ToolPrefix()+tool.Name)
	}
	for _, role := range consensus.Planning.Roles() {
		files = append(files, file{"agents/" + string(role) + ".md", markdown("agent.md", page{string(role), role, strings.Join(tools, ", ")})})
	}
	return files
}

// claudeTrusts reports whether the user has said yes to this very folder.
// Until then Claude Code skips a project's plugin.
func claudeTrusts(root string) bool {
	home, _ := os.UserHomeDir()
	var state struct {
		Projects map[string]struct{ HasTrustDialogAccepted bool }
	}
	data, _ := os.ReadFile(filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json"))
	_ = json.Unmarshal(data, &state) // without the file, nothing is trusted
	return state.Projects[filepath.ToSlash(root)].HasTrustDialogAccepted
}
