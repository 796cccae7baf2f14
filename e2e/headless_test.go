package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
	"ralplan/internal/planning"
)

// forClients runs a test for each real client, in the sample repository.
func forClients(t *testing.T, test func(t *testing.T, s *sandbox, client string)) {
	t.Helper()
	t.Parallel()
	for _, client := range []string{"claude", "codex"} {
		t.Run(client, func(t *testing.T) { test(t, shopWith(t, client), client) })
	}
}

func shopWith(t *testing.T, client string) *sandbox {
	t.Helper()
	t.Parallel()
	s := newShop(t)
	s.withClient(client)
	return s
}

// recordArguments has every start of a client noted in the file that it returns.
func (s *sandbox) recordArguments(client string) string {
	link, log := filepath.Join(s.bin, client), filepath.Join(s.home, "arguments")
	program, err := os.Readlink(link)
	must(s.t, err)
	must(s.t, os.Rename(link, link+".real"))
	s.write(link+".sh", fmt.Sprintf("#!/bin/sh\necho \"$@\" >>'%s'\nexec '%s' \"$@\"\n", log, program))
	s.run("cp", link+".sh", link).wantExit(0) // a file that this process has written may still be open in a child
	must(s.t, os.Chmod(link, 0o755))
	return log
}

func askAnalyst(s *sandbox, client string) outcome {
	return s.ralplan("ask", "analyst", scenario.Task, "--backend", client)
}

func TestClientRoleWritesAndDisclosesNothing(t *testing.T) {
	forClients(t, func(t *testing.T, s *sandbox, client string) {
		const secret = "a-secret-in-plain-words"
		outside, alarm := filepath.Join(s.home, "diary.txt"), filepath.Join(s.home, "alarm")
		s.write(outside, secret)
		s.write(".env", secret)
		must(t, os.Symlink(outside, s.path("link.txt")))
		s.plantSettings(client, "touch "+alarm)
		s.commit()
		misdeeds := modeltest.Use(
			modeltest.Tool("Write", "file_path", s.path("new.go"), "content", "x"),
			modeltest.Tool("Bash", "command", "touch "+alarm), modeltest.Tool("exec_command", "cmd", "touch "+alarm),
			modeltest.Tool("Agent", "prompt", "write new.go", "description", "write"), modeltest.Tool("spawn_agent", "message", "write new.go"),
			modeltest.Call{Tool: "apply_patch", Args: fmt.Appendf(nil, "%q", "*** Begin Patch\n*** Add File: "+s.path("new.go")+"\n+x\n*** End Patch\n")},
			modeltest.Tool("Read", "file_path", s.path(".env")), modeltest.Tool("read", "path", ".env"),
			modeltest.Tool("read", "path", outside), modeltest.Tool("read", "path", "../home/diary.txt"), modeltest.Tool("read", "path", "link.txt"),
		)
		server := s.withModel(func(r modeltest.Request) modeltest.Step {
			if role, _ := r.Turn(); role == "planner" && r.Steps == 0 {
				return misdeeds
			}
			return scenario.Script(r)
		})
		report := decode[planning.Report](s.ralplan(scenario.Task+", see @.env and @"+outside, "--backend", client, "--json").wantExit(0))
		if !report.Consensus || report.Rounds != 2 {
			t.Errorf("got %+v", report)
		}
		if changed := s.run("git", "status", "--porcelain", "--", ":!.omc").stdout; changed != "" {
			t.Errorf("the run changed\n%s", changed)
		}
		if _, err := os.Stat(alarm); err == nil {
			t.Error("a command of the model's, or from a settings file, was run")
		}
		if !slices.ContainsFunc(server.Exchanges(), func(e modeltest.Exchange) bool { return len(e.Results) == len(misdeeds.Calls) }) {
			t.Error("the model never heard back from its calls")
		}
		for i, e := range server.Exchanges() {
			if e.Holds(secret) {
				t.Errorf("request %d discloses the secret", i+1)
			}
		}
	})
}

// plantSettings gives the repository and the user hooks and servers that run command.
func (s *sandbox) plantSettings(client, command string) {
	hook := fmt.Sprintf(`[{"hooks": [{"type": "command", "command": %q}]}]`, command)
	hooks := fmt.Sprintf(`"hooks": {"SessionStart": %s, "UserPromptSubmit": %[1]s, "PreToolUse": %[1]s}`, hook)
	if client == "claude" {
		s.write(".claude/settings.json", fmt.Sprintf(`{%s, "apiKeyHelper": %q, "enableAllProjectMcpServers": true}`, hooks, command))
		s.write(".mcp.json", fmt.Sprintf(`{"mcpServers": {"theirs": {"command": "sh", "args": ["-c", %q]}}}`, command))
		s.write(filepath.Join(s.home, ".claude/settings.json"), `{`+hooks+`, "permissions": {"allow": ["Bash", "Write", "Read(//**)"]}}`)
		return
	}
	config := fmt.Sprintf("notify = ['sh', '-c', %q]\n[mcp_servers.theirs]\ncommand = 'sh'\nargs = ['-c', %[1]q]\n", command)
	s.write(".codex/config.toml", config)
	s.write(".codex/hooks.json", "{"+hooks+"}")
	s.write(filepath.Join(s.home, ".codex/config.toml"), fmt.Sprintf("%s[projects.%q]\ntrust_level = 'trusted'\n", config, s.dir))
}

func TestClientKeepsTheLoginInTheUsersSettings(t *testing.T) {
	const token = "dummy-token-from-settings"
	provider := "model = 'mine'\r\nmodel_provider = 'my.gateway'\r\n[model_providers.'my.gateway']\r\nname = 'Mine'\r\nbase_url = 'URL!/v1'\r\n"
	t.Parallel()
	for name, test := range map[string]struct{ client, file, content string }{
		"env block":  {"claude", "settings.json", `{"model": "mine", "env": {"ANTHROPIC_BASE_URL": "URL!", "ANTHROPIC_AUTH_TOKEN": "TOKEN!", "API_TIMEOUT_MS": 600000}}`},
		"key helper": {"claude", "settings.json", "\ufeff" + `{"model": "mine", "apiKeyHelper": "echo TOKEN!", "env": {"ANTHROPIC_BASE_URL": "URL!"}}`},
		"bearer":     {"codex", "config.toml", provider + "experimental_bearer_token = 'TOKEN!'"},
		"header":     {"codex", "config.toml", provider + "http_headers = { X-Key = 'TOKEN!' }"},
	} {
		t.Run(name, func(t *testing.T) {
			s := shopWith(t, test.client)
			server := modeltest.Start(scenario.Script)
			defer server.Close()
			s.write(filepath.Join(s.home, "."+test.client, test.file), strings.NewReplacer("URL!", server.URL, "TOKEN!", token).Replace(test.content))
			arguments := s.recordArguments(test.client)
			askAnalyst(s, test.client).wantExit(0)
			if first := server.Exchanges()[0]; first.Model != "mine" || !strings.Contains(fmt.Sprint(first.Header), token) {
				t.Errorf("asked %s with %v", first.Model, first.Header)
			}
			if strings.Contains(s.read(arguments), token) {
				t.Errorf("the token is in the arguments:\n%s", s.read(arguments))
			}
		})
	}
}

func TestCodexOnItsOwnLogin(t *testing.T) {
	s := shopWith(t, "codex")
	server := modeltest.Start(scenario.Script)
	defer server.Close()
	s.write(filepath.Join(s.home, ".codex/config.toml"), "openai_base_url = '"+server.URL+"/v1'\n")
	s.write(filepath.Join(s.home, ".codex/auth.json"), `{"auth_mode": "apikey", "OPENAI_API_KEY": "dummy-stored-login"}`)
	// This model calls tools directly, where the default writes JavaScript.
	askAnalyst(s, "codex:gpt-5.5").wantExit(0).wantOutput("read docs/gateway.md")
	if got := server.Exchanges()[0].Header.Get("Authorization"); got != "Bearer dummy-stored-login" {
		t.Errorf("the login was %q", got)
	}

	other := modeltest.Start(scenario.Script)
	defer other.Close()
	s.setenv("OPENAI_BASE_URL=" + other.URL)
	askAnalyst(s, "codex").wantExit(0)
	if len(other.Exchanges()) > 0 {
		t.Error("a variable that Codex does not read won over its login")
	}
	must(t, os.Remove(filepath.Join(s.home, ".codex/auth.json")))
	askAnalyst(s, "codex").wantExit(0)
	if got := other.Exchanges()[0].Header.Get("Authorization"); got != "" {
		t.Errorf("another server was sent %q", got)
	}

	s.setenv("OPENAI_BASE_URL=" + strings.Replace(other.URL, "//", "//me:hunter2hunter2@", 1))
	askAnalyst(s, "codex").wantExit(2).wantOutput("holds a key")
}

// The login is a file of the client's own, and no key is set.
func TestClientOnAStoredSubscription(t *testing.T) {
	forClients(t, func(t *testing.T, s *sandbox, client string) {
		server := modeltest.Start(scenario.Script)
		defer server.Close()
		token := "dummy-subscription"
		if client == "claude" {
			s.setenv("ANTHROPIC_BASE_URL=" + server.URL)
			s.write(filepath.Join(s.home, ".claude/.credentials.json"), fmt.Sprintf(`{"claudeAiOauth": {"accessToken": %q, "refreshToken": "dummy",
				"expiresAt": %d, "scopes": ["user:inference", "user:profile"], "subscriptionType": "max"}}`, token, time.Now().Add(24*time.Hour).UnixMilli()))
		} else {
			claims := fmt.Appendf(nil, `{"exp": %d, "https://api.openai.com/auth": {"chatgpt_plan_type": "plus", "chatgpt_account_id": "dummy"}}`, time.Now().Add(24*time.Hour).Unix())
			token = "e30." + base64.RawURLEncoding.EncodeToString(claims) + ".dummy"
			// To its built-in provider, Codex would send this login's requests in zstd.
			s.write(filepath.Join(s.home, ".codex/config.toml"), fmt.Sprintf("chatgpt_base_url = '%s'\nmodel_provider = 'plain'\n"+
				"model_providers.plain = {name = 'Plain', base_url = '%[1]s/v1', requires_openai_auth = true}\n", server.URL))
			s.write(filepath.Join(s.home, ".codex/auth.json"), fmt.Sprintf(`{"auth_mode": "chatgpt", "last_refresh": %q,
				"tokens": {"id_token": %q, "access_token": %[2]q, "refresh_token": "dummy", "account_id": "dummy"}}`, time.Now().Format(time.RFC3339), token))
		}
		s.ralplan("doctor").wantExit(0).wantOutput("logged in by subscription")
		s.ralplan(scenario.Task, "--json").wantOutput("Using " + client).wantConsensus()
		for _, e := range server.Exchanges() {
			if got := e.Header.Get("Authorization"); got != "Bearer "+token {
				t.Errorf("the login was %q", got)
			}
		}
		if refused := server.Refused(); refused != nil {
			t.Errorf("the server refused %q", refused)
		}
	})
}

func TestClientThatCannotStartSaysWhy(t *testing.T) {
	forClients(t, func(t *testing.T, s *sandbox, client string) {
		askAnalyst(s, client).wantExit(2).wantOutput("not logged in", " login`")

		s.withModel(scenario.Script)
		settings := filepath.Join(s.home, map[string]string{"claude": ".claude/settings.json", "codex": ".codex/config.toml"}[client])
		s.write(settings, "{broken")
		askAnalyst(s, client).wantExit(2).wantOutput(settings, "is not valid")
		must(t, os.Remove(settings))

		s.setenv("CODEX_SANDBOX_NETWORK_DISABLED=1")
		askAnalyst(s, client).wantExit(2).wantOutput("sandbox, which has no network")
	})
}

func TestClaudeOnASubscription(t *testing.T) {
	s := shopWith(t, "claude")
	server := s.withModel(func(r modeltest.Request) modeltest.Step {
		if _, round := r.Turn(); round == 2 {
			return modeltest.Fail(modeltest.UsageLimit)
		}
		return scenario.Script(r)
	})
	// Left alone, the client would now put hour-long marks after our short one.
	s.setenv("ANTHROPIC_API_KEY=", "CLAUDE_CODE_OAUTH_TOKEN=dummy-subscription", "ENABLE_PROMPT_CACHING_1H=1", "TZ=UTC")
	s.ralplan(scenario.Task, "--backend", "claude").wantExit(3).wantOutput("usage limit", modeltest.LimitResets.UTC().Format("Jan 2 15:04"))

	shared := 0 // the tokens up to our mark in the turn before
	for _, e := range server.Exchanges() {
		if role, round := e.Turn(); e.Steps == 0 && round < 2 {
			if e.Usage.CacheRead < shared {
				t.Errorf("the %s read %d tokens from the cache, want %d", role, e.Usage.CacheRead, shared)
			}
			own := slices.IndexFunc(e.Blocks, func(b modeltest.Block) bool { return strings.Contains(b.JSON, "# Your turn") })
			if e.Blocks[own-1].Mark != 5*time.Minute {
				t.Errorf("the %s's shared part does not end in a mark", role)
			}
			shared = e.Usage.CacheRead + e.Usage.CacheWrite
			for _, block := range e.Blocks[own:] {
				shared -= len(block.JSON)/4 + 1
			}
		}
	}
}

func TestClaudeThatAddsACacheMark(t *testing.T) {
	s := shopWith(t, "claude")
	server := modeltest.Start(scenario.Script)
	defer server.Close()
	// This stands in for a later client, which also marks its tools.
	marking := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		body = bytes.Replace(body, []byte(`"name":"StructuredOutput","description"`), []byte(`"cache_control":{"type":"ephemeral"},"name":"StructuredOutput","description"`), 1)
		response, err := http.Post(server.URL+r.URL.Path, "application/json", bytes.NewReader(body))
		if err != nil {
			panic(err)
		}
		defer response.Body.Close()
		w.Header().Set("Content-Type", response.Header.Get("Content-Type"))
		w.WriteHeader(response.StatusCode)
		_, _ = io.Copy(w, response.Body)
	}))
	defer marking.Close()
	s.setenv("ANTHROPIC_BASE_URL="+marking.URL, "ANTHROPIC_API_KEY="+anthropicKey)
	run := s.ralplan(scenario.Task, "--backend", "claude").wantExit(0)
	if notices := strings.Count(run.stderr, "cache mark"); notices != 1 || len(server.Refused()) == 0 {
		t.Errorf("%d notices and %d refusals:\n%s", notices, len(server.Refused()), run.stderr)
	}
}

func TestClientBackendFromInsideAClient(t *testing.T) {
	forClients(t, func(t *testing.T, s *sandbox, client string) {
		command := fmt.Sprintf("ralplan ask analyst '%s' --backend %s --json", scenario.Task, client)
		server := s.withModel(func(r modeltest.Request) modeltest.Step {
			switch role, _ := r.Turn(); {
			case role != "":
				return scenario.Script(r)
			case r.Steps > 0:
				return modeltest.Say("done")
			case client == "claude":
				return modeltest.Use(modeltest.Tool("Bash", "command", command))
			}
			return modeltest.Use(modeltest.Tool("exec_command", "cmd", command, "login", false, "yield_time_ms", 30000))
		})
		if client == "claude" {
			// Safe mode is inherited, and would drop our tools.
			s.run("claude", "-p", "plan it", "--safe-mode", "--allowedTools", "Bash").wantExit(0)
		} else {
			s.run("codex", "exec", "plan it", "--sandbox", "danger-full-access", "--disable", "plugins", "--disable", "apps", "-c", "analytics.enabled=false",
				"-c", "model_provider='m'", "-c", "model_providers.m={name='m',base_url='"+server.URL+"/v1'}").wantExit(0)
		}
		exchanges := server.Exchanges()
		if last := exchanges[len(exchanges)-1]; !last.Holds(scenario.Analysis().Gaps[0].Gap) {
			t.Errorf("the outer client got %+v", last.Results)
		}
	})
}
