package e2e

import (
	"os"
	"path/filepath"

	"ralplan/internal/modeltest"
)

// The dummy keys. Tests look for them where no key may appear.
const (
	anthropicKey = "dummy-anthropic-key-0123456789"
	openAIKey    = "dummy-openai-key-0123456789"
)

// withClient puts the real "claude" or "codex" on the PATH, or skips the test.
func (s *sandbox) withClient(name string) {
	s.t.Helper()
	clients := os.Getenv("RALPLAN_TEST_CLIENTS")
	if clients == "" {
		s.t.Skip("set RALPLAN_TEST_CLIENTS to a folder whose node_modules holds the pinned clients")
	}
	program, err := filepath.EvalSymlinks(filepath.Join(clients, "node_modules", ".bin", name))
	must(s.t, err)
	must(s.t, os.Symlink(program, filepath.Join(s.bin, name)))
	must(s.t, os.MkdirAll(filepath.Join(s.home, "."+name), 0o755))
	s.setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_MAX_RETRIES=2")
}

// withModel starts a scripted model and points every backend and client at it.
// The compatible backend takes its URL + "/v1" as --base-url. The test fails if
// the server had to refuse a request that the real API would refuse.
func (s *sandbox) withModel(script modeltest.Script) *modeltest.Server {
	server := modeltest.Start(script)
	s.t.Cleanup(func() {
		server.Close()
		for _, reason := range server.Refused() {
			s.t.Errorf("the model server refused a request: %s", reason)
		}
	})
	s.setenv(
		"ANTHROPIC_BASE_URL="+server.URL, "ANTHROPIC_API_KEY="+anthropicKey,
		"OPENAI_BASE_URL="+server.URL+"/v1", "OPENAI_API_KEY="+openAIKey,
		"OLLAMA_HOST="+server.URL,
	)
	return server
}
