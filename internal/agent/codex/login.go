package codex

import (
	"context"
	"os"
	"strings"

	"ralplan/internal/agent/client"
)

// Login says what pays for Codex's turns, or why it is not ready.
func Login(ctx context.Context) (string, error) {
	if err := program.Installed(); err != nil {
		return "", err
	}
	user, err := readSettings("")
	if err != nil || user.insteadOfLogin != "" {
		return "uses " + user.insteadOfLogin, err
	}
	said, err := client.Call{Program: program, Args: []string{"login", "status"}, Env: user.env, Dir: os.TempDir()}.LoginStatus(ctx, "Not logged in")
	if strings.Contains(said, "using ChatGPT") {
		return "logged in by subscription", err
	}
	return "logged in", err
}
