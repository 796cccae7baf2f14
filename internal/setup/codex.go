package setup

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ralplan/internal/config"
	"ralplan/internal/host"
	"ralplan/internal/text"
)

// forwarded are the variables that a backend needs. Codex withholds from an MCP
// server all that its entry does not name.
const forwarded = `CODEX_HOME CODEX_API_KEY OPENAI_API_KEY OPENAI_BASE_URL CLAUDE_CONFIG_DIR ANTHROPIC_API_KEY ANTHROPIC_BASE_URL OLLAMA_HOST
	XDG_CONFIG_HOME XDG_STATE_HOME XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS HTTPS_PROXY https_proxy NO_PROXY no_proxy SSL_CERT_FILE`

// codexSettings is what matters here of the user's config.toml.
type codexSettings struct {
	Providers map[string]struct {
		Key string `toml:"env_key"`
	} `toml:"model_providers"`
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	}
	Hooks struct {
		State map[string]struct {
			Hash    string `toml:"trusted_hash"`
			Enabled *bool
		}
	}
}

// userCodexSettings takes a file that cannot be read for an empty one; Codex itself reports it.
func userCodexSettings() (settings codexSettings) {
	content, _ := text.ReadFile(userFile(host.Codex, "config.toml"))
	_ = toml.Unmarshal([]byte(content), &settings)
	return settings
}

func codexFiles(command string) []file {
	variables := slices.Concat(strings.Fields(forwarded), config.Variables())
	providers := userCodexSettings().Providers
	for _, name := range slices.Sorted(maps.Keys(providers)) {
		variables = append(variables, providers[name].Key)
	}
	return []file{{"config.toml", codexServer{command, variables}}, {"hooks.json", hookList{host.Codex, command, hookEvents}}}
}

// codexServer is our part of a config.toml. Variables that the user adds stay, and so does a longer time limit.
type codexServer struct {
	command   string
	variables []string
}

var serverTable = []string{"mcp_servers", "ralplan"}

func (s codexServer) install(old string) (string, error) {
	var theirs struct {
		Servers struct {
			Ralplan struct {
				Variables []string `toml:"env_vars"`
				Timeout   float64  `toml:"tool_timeout_sec"`
			}
		} `toml:"mcp_servers"`
	}
	unread := toml.Unmarshal([]byte(old), &theirs)
	entry := theirs.Servers.Ralplan
	for _, name := range s.variables {
		if name != "" && !slices.Contains(entry.Variables, name) {
			entry.Variables = append(entry.Variables, name)
		}
	}
	list := func(items []string) string { return strings.ReplaceAll(fmt.Sprintf("%q", items), `" "`, `", "`) }
	lines := []string{
		fmt.Sprintf("command = %q", s.command),
		"args = " + list(newServer(s.command, host.Codex, "--wait", longWait).Args),
		`omit_tools_from = ["deferred"]`,
	}
	if unread == nil { // a list that holds more than names is left as it is
		lines = append(lines, "env_vars = "+list(entry.Variables))
	}
	const seconds = 360
	if unread == nil && entry.Timeout < seconds {
		lines = append(lines, fmt.Sprint("tool_timeout_sec = ", seconds))
	}
	return tomlTable{serverTable, lines}.install(old)
}

func (codexServer) remove(old string) (string, error) {
	return tomlTable{name: serverTable}.remove(old)
}

// codexProblems finds what makes Codex skip our files without a word.
func (t Target) codexProblems() (problems []string) {
	settings := userCodexSettings()
	if !t.User && settings.Projects[t.Root].Trust != "trusted" {
		problems = append(problems, "Codex does not trust this project yet; start it here and say yes")
	}
	top, _ := t.top()
	path := filepath.Join(t.folder(top), "hooks.json")
	content, _ := text.ReadFile(path)
	doc := openJSON(content)
	for event, key := range map[string]string{"UserPromptSubmit": "user_prompt_submit", "PreToolUse": "pre_tool_use"} {
		position := strings.TrimPrefix(hookList{host: host.Codex}.find(doc, event), "/hooks/"+event+"/")
		state := settings.Hooks.State[path+":"+key+":"+strings.Replace(position, "/hooks/", ":", 1)]
		if state.Hash == "" || state.Enabled != nil && !*state.Enabled {
			return append(problems, "Codex skips the hooks, so nothing is frozen; type /hooks there and trust them")
		}
	}
	return problems
}
