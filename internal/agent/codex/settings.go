package codex

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ralplan/internal/agent"
	"ralplan/internal/agent/client"
	"ralplan/internal/repo"
	"ralplan/internal/text"
)

// loginKeys are the user's settings that say how to reach which model. Their MCP
// servers, hooks and permissions stay behind.
var loginKeys = strings.Fields(`model model_provider model_reasoning_effort model_context_window model_catalog_json service_tier
	openai_base_url chatgpt_base_url cli_auth_credentials_store forced_login_method forced_chatgpt_workspace_id`)

// settings is what we keep of the user's config.toml, which Codex is told to ignore.
type settings struct {
	config table
	env    []string
	// insteadOfLogin names the provider or key that makes a login needless, if any.
	insteadOfLogin string
}

func homeFile(name string) string { return filepath.Join(client.Home("CODEX_HOME", ".codex"), name) }

func readSettings(model string) (settings, error) {
	path := homeFile("config.toml")
	content, err := text.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return settings{}, err
	}
	user := table{}
	if err := toml.Unmarshal([]byte(content), &user); err != nil {
		return settings{}, fmt.Errorf("%s, which may name the provider, is not valid: %w; mend it", path, err)
	}
	maps.Copy(user, user.table("profiles").table(user.text("profile")))
	if model != "" {
		user["model"] = model
	}
	s := settings{config: table{}, env: os.Environ()}
	for _, key := range loginKeys {
		if value, ok := user[key]; ok {
			s.config[key] = value
		}
	}
	s.chooseProvider(user)
	if arguments := strings.Join(s.config.arguments(), "\n"); repo.Redact(arguments) != arguments {
		return s, fmt.Errorf("the address of Codex's provider holds a key, which would show in the list of processes; "+
			"name it with env_key or env_http_headers in %s", path)
	}
	return s, nil
}

func (s *settings) chooseProvider(user table) {
	name := cmp.Or(user.text("model_provider"), "openai")
	provider := user.table("model_providers").table(name)
	if address := strings.TrimSpace(os.Getenv("OPENAI_BASE_URL")); name == "openai" && address != "" && !storesLogin(user) {
		name, provider = "ralplan", providerAt(address)
	}
	if provider != nil {
		s.hideSecrets(provider)
		s.config["model_provider"], s.config["model_providers"] = name, table{name: provider}
	}
	switch {
	case name != "openai" && provider["requires_openai_auth"] != true || provider["env_key"] != nil:
		s.insteadOfLogin = "the provider " + cmp.Or(provider.text("name"), name)
	case os.Getenv("CODEX_API_KEY") != "":
		s.insteadOfLogin = "CODEX_API_KEY, which wins over a subscription"
	}
}

// storesLogin reports whether Codex has a login, or may have one in the keyring.
func storesLogin(user table) bool {
	_, err := os.Stat(homeFile("auth.json"))
	return err == nil || slices.Contains([]string{"keyring", "auto"}, user.text("cli_auth_credentials_store"))
}

// providerAt honours OPENAI_BASE_URL, which Codex itself does not read, and which
// may therefore be meant for other tools: it never stands in for a login.
func providerAt(address string) table {
	return table{
		"name": "at OPENAI_BASE_URL", "base_url": agent.OpenAIBase(address),
		"request_max_retries": 0, // these multiply with Codex's five of the whole stream
		// Codex would drop, without a word, a key that ends in a line break.
		"experimental_bearer_token": strings.TrimSpace(cmp.Or(os.Getenv("CODEX_API_KEY"), os.Getenv("OPENAI_API_KEY"))),
	}
}

// hideSecrets moves a provider's token and headers from the arguments to the environment.
func (s *settings) hideSecrets(provider table) {
	export := func(value string) string {
		name := fmt.Sprint("CODEX_PROVIDER_SECRET_", len(s.env))
		s.env = append(s.env, name+"="+value)
		return name
	}
	if token := provider.text("experimental_bearer_token"); token != "" && provider["env_key"] == nil {
		provider["env_key"] = export(token)
	}
	if headers := provider.table("http_headers"); len(headers) > 0 {
		variables := table{}
		for _, header := range slices.Sorted(maps.Keys(headers)) {
			variables[header] = export(headers.text(header))
		}
		maps.Copy(variables, provider.table("env_http_headers"))
		provider["env_http_headers"] = variables
	}
	delete(provider, "experimental_bearer_token")
	delete(provider, "http_headers")
}
