package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"ralplan/internal/agent"
	"ralplan/internal/agent/client"
)

// longestWait is the longest delay before a retry that is not a reason to pause.
const longestWait = 2 * time.Minute

// event holds the fields of every line that the client prints.
type event struct {
	Type, Subtype string

	// init
	Tools     []string
	Sandboxed bool `json:"sandbox_enabled"`

	// api_retry
	Attempt     int
	DelayMillis float64 `json:"retry_delay_ms"`
	RetryStatus int     `json:"error_status"`

	// model_fallback
	FallbackModel string `json:"fallback_model"`

	Message apiMessage
	Event   struct {
		Type    string
		Message apiMessage
		Usage   apiUsage
	}
	Limit struct {
		Status   string
		ResetsAt int64
	} `json:"rate_limit_info"`

	// result
	IsError    bool   `json:"is_error"`
	Status     int    `json:"api_error_status"`
	StopReason string `json:"stop_reason"`
	Result     string
	Errors     []string
	Structured json.RawMessage `json:"structured_output"`
	ModelUsage map[string]modelUsage
}

type apiMessage struct {
	Usage   apiUsage
	Content []struct {
		Type, Name string
		Input      json.RawMessage
		IsError    bool   `json:"is_error"`
		Output     string `json:"content"`
	}
}

// session follows one run of the client.
type session struct {
	call    client.Call
	meter   meter
	notice  func(string)
	started func(event) error
	called  func(tool string, args json.RawMessage) error

	limited bool
	resetAt time.Time
	result  event
}

// run returns the model's final answer.
func (s *session) run(ctx context.Context) (string, error) {
	if err := client.Stream(ctx, s.call, s.handle); err != nil {
		s.meter.abandon()
		return "", err
	}
	r := s.result
	words := cmp.Or(r.Result, strings.Join(r.Errors, "; "), r.Subtype)
	switch {
	case !r.IsError && r.Structured != nil:
		return string(r.Structured), nil
	case r.StopReason == "refusal":
		return "", s.call.Refused(words)
	case !r.IsError:
		return r.Result, nil
	case r.Subtype == "error_max_structured_output_retries":
		return "", &agent.Failure{Kind: agent.Malformed, Message: "the reply does not fit the JSON schema: " + s.call.Quote(words)}
	case s.limited:
		failure := agent.UsageLimit(s.call.Quote(words))
		failure.ResetAt = s.resetAt
		return "", failure
	}
	return "", s.call.Failed(r.Status, words)
}

func (s *session) handle(e event) (last bool, err error) {
	switch cmp.Or(e.Event.Type, e.Type) {
	case "system":
		err = s.system(e)
	case "message_start":
		s.meter.start(e.Event.Message.Usage)
	case "message_delta":
		s.meter.update(e.Event.Usage)
	case "assistant":
		for _, part := range e.Message.Content {
			if part.Type == "tool_use" {
				err = errors.Join(err, s.called(part.Name, part.Input))
			}
		}
	case "user":
		// Where bubblewrap is installed but may not work, the client starts all the same.
		for _, part := range e.Message.Content {
			if cause, broken := strings.CutPrefix(part.Output, "Exit code 1\nbwrap: "); broken && part.IsError {
				cause, _, _ = strings.Cut(cause, "\n")
				err = s.call.Unconfined(cause)
			}
		}
	case "rate_limit_event":
		if s.limited = e.Limit.Status == "rejected"; e.Limit.ResetsAt > 0 {
			s.resetAt = time.Unix(e.Limit.ResetsAt, 0)
		}
	case "result":
		s.meter.settle(e.ModelUsage)
		s.result, last = e, true
	}
	return last, err
}

func (s *session) system(e event) error {
	switch e.Subtype {
	case "init":
		return s.started(e)
	case "model_fallback":
		s.notice("Claude Code falls back to " + s.call.Quote(cmp.Or(e.FallbackModel, "another model")))
	case "api_retry":
		delay, cause := time.Duration(e.DelayMillis)*time.Millisecond, "a lost connection"
		if e.RetryStatus != 0 {
			cause = fmt.Sprint("status ", e.RetryStatus)
		}
		switch {
		case e.RetryStatus == http.StatusUnauthorized && e.Attempt > 1: // the first may renew a login
			return s.call.Failed(e.RetryStatus, "authentication failed")
		case delay > longestWait:
			return &agent.Failure{Kind: agent.Passing, Message: "Claude Code is rate limited (" + cause + ")", ResetAt: time.Now().Add(delay)}
		}
		s.notice(fmt.Sprintf("retrying in %s after %s", delay.Round(100*time.Millisecond), cause))
	}
	return nil
}
