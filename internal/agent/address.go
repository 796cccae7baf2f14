package agent

import (
	"net/url"
	"strings"
)

// OpenAIBase is the address under which a server has OpenAI's routes. A bare host
// gets /v1, so a server without one is named by the whole address of its route.
func OpenAIBase(address string) string {
	address = strings.TrimRight(strings.TrimSpace(address), "/")
	if parsed, err := url.Parse(address); err == nil && parsed.Path == "" {
		return address + "/v1"
	}
	return strings.TrimSuffix(strings.TrimSuffix(address, "/chat/completions"), "/responses")
}
