package claude

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ralplan/internal/agent/client"
	"ralplan/internal/text"
)

// loginKeys are the user's settings that say how to reach which model. Their
// hooks, plugins and permissions stay behind.
var loginKeys = strings.Fields(`apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh proxyAuthHelper
	forceLoginMethod forceLoginOrgUUID model modelOverrides effortLevel alwaysThinkingEnabled`)

// sessionVariables tie a process to the Claude Code session that started it, or
// would switch off the login, our tools or our cache mark.
var sessionVariables = strings.Fields(`CLAUDECODE CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_SESSION_ID CLAUDE_CODE_SSE_PORT
	CLAUDE_CODE_MESSAGING_SOCKET CLAUDE_CODE_MESSAGING_TOKEN CLAUDE_CODE_TASK_LIST_ID CLAUDE_CODE_PLUGIN_DIRS CLAUDE_ENV_FILE
	CLAUDE_CODE_SAFE_MODE CLAUDE_CODE_SIMPLE CLAUDE_AGENT_SDK_MCP_NO_PREFIX ENABLE_PROMPT_CACHING_1H`)

// settings is what we keep of the user's settings file, all of which --restricted drops.
type settings struct {
	login map[string]json.RawMessage
	// env goes into the client's environment, so that no token is written to disk.
	env map[string]json.RawMessage
}

func readSettings() (settings, error) {
	s := settings{login: map[string]json.RawMessage{}}
	path := filepath.Join(client.Home("CLAUDE_CONFIG_DIR", ".claude"), "settings.json")
	content, err := text.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	if strings.TrimSpace(content) == "" {
		return s, nil
	}
	var all map[string]json.RawMessage
	if err = json.Unmarshal([]byte(content), &all); err == nil && all["env"] != nil {
		err = json.Unmarshal(all["env"], &s.env)
	}
	if err != nil {
		return s, fmt.Errorf("%s, which may hold the login, is not valid: %w; mend it", path, err)
	}
	for _, key := range loginKeys {
		if value, ok := all[key]; ok {
			s.login[key] = value
		}
	}
	return s, nil
}

// environ is the client's environment. Later pairs win.
func (s settings) environ() []string {
	// The client's own ten retries take three minutes to report an outage.
	env := append([]string{"CLAUDE_CODE_MAX_RETRIES=5"}, os.Environ()...)
	for _, name := range slices.Sorted(maps.Keys(s.env)) {
		value := string(s.env[name])
		_ = json.Unmarshal(s.env[name], &value) // a number or a boolean stays as written
		env = append(env, name+"="+value)
	}
	env = slices.DeleteFunc(env, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(sessionVariables, name)
	})
	return append(env, "CLAUDE_CODE_DISABLE_ATTACHMENTS=1") // or "@path" in a brief would inline that file
}
