package claude

import (
	"context"
	"encoding/json"
	"strings"

	"ralplan/internal/agent/client"
)

// Login says what pays for Claude Code's turns, or why it is not ready.
func Login(ctx context.Context) (string, error) {
	if err := program.Installed(); err != nil {
		return "", err
	}
	user, err := readSettings()
	if err != nil {
		return "", err
	}
	// The empty folder holds no repository's settings.
	scratch := client.NewScratch()
	defer scratch.Remove()
	if scratch.Err != nil {
		return "", program.Unprepared(scratch.Err)
	}
	said, err := client.Call{Program: program, Args: []string{"auth", "status"}, Env: user.environ(), Dir: scratch.Dir}.LoginStatus(ctx, "loggedIn")
	var status struct{ AuthMethod string }
	_ = json.NewDecoder(strings.NewReader(said)).Decode(&status) // it only words the answer
	switch status.AuthMethod {
	case "claude.ai":
		return "logged in by subscription", err
	case "api_key":
		return "uses an API key, which wins over a subscription", err
	}
	return "logged in", err
}
