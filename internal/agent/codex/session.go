package codex

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"ralplan/internal/agent"
	"ralplan/internal/agent/client"
	"ralplan/internal/text"
)

// event holds the fields of every line that the client prints.
type event struct {
	Type    string
	Item    item
	Message string
	Error   struct{ Message string }
	Usage   struct {
		Input      int64 `json:"input_tokens"`
		CacheRead  int64 `json:"cached_input_tokens"`
		CacheWrite int64 `json:"cache_write_input_tokens"`
		Output     int64 `json:"output_tokens"`
	}
}

// item is a message of the model's, or a call of a tool.
type item struct {
	Type, Text, Tool, Command string
	Arguments                 json.RawMessage
	Changes                   []struct{ Path string }
}

// session follows one run of the client.
type session struct {
	call    client.Call
	notice  func(string)
	spend   func(agent.Usage)
	started func(item) error

	answer string
	// answered means that the model has responded, so that tokens were spent.
	answered bool
}

// run returns the model's final answer.
func (s *session) run(ctx context.Context) (string, error) {
	err := client.Stream(ctx, s.call, s.handle)
	if err != nil && s.answered {
		s.spend(agent.Usage{Unpriced: true}) // the client counts only a turn that completes
	}
	return s.answer, err
}

func (s *session) handle(e event) (last bool, err error) {
	switch e.Type {
	case "item.started":
		s.answered = true
		return false, s.started(e.Item)
	case "item.completed":
		if e.Item.Type == "agent_message" {
			s.answered, s.answer = true, e.Item.Text
		}
	case "error":
		if !strings.HasPrefix(e.Message, "Reconnecting") {
			break
		}
		// The client has tried to renew its login by now, and would still retry.
		if status := statusIn(e.Message); status == http.StatusUnauthorized {
			_, cause, _ := strings.Cut(strings.TrimSuffix(e.Message, ")"), "(")
			return false, s.call.Failed(status, cause)
		}
		s.notice(s.call.Quote(e.Message))
	case "turn.failed":
		return false, s.call.Failed(statusIn(e.Error.Message), e.Error.Message)
	case "turn.completed":
		usage := agent.Inclusive(e.Usage.Input, e.Usage.CacheRead, e.Usage.CacheWrite, e.Usage.Output)
		usage.Unpriced = true
		s.spend(usage)
		return true, nil
	}
	return false, nil
}

var statusPattern = text.Pattern(`\bstatus"?:? ?([45]\d\d)\b`)

// statusIn finds the HTTP status, which the client gives only in words.
func statusIn(message string) int {
	match := statusPattern().FindStringSubmatch(message)
	if match == nil {
		return 0
	}
	status, _ := strconv.Atoi(match[1])
	return status
}
