package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"ralplan/internal/agent"
	"ralplan/internal/text"
)

// serverError is an error status, or an error event in a stream.
type serverError struct {
	status  int // after a status of 200, the one that the error names, or 0
	header  http.Header
	codes   string // its type and codes, for matching
	message string
}

// parseServerError reads {"error": {...}} as Anthropic, OpenAI and llama-server
// send it, a list of that from Gemini, {"error": "..."} from Ollama and LM Studio,
// and the bare object of vLLM.
func parseServerError(body []byte) *serverError {
	var list []json.RawMessage
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		body = list[0]
	}
	var wrapper struct {
		Error   json.RawMessage
		Message string
	}
	if json.Unmarshal(body, &wrapper) == nil && wrapper.Error != nil && wrapper.Message == "" {
		body = wrapper.Error
	}
	var fields struct {
		Type    string
		Code    json.RawMessage
		Message string
		Details struct {
			Code string `json:"error_code"`
		}
		Metadata struct{ Raw string } // the cause behind OpenRouter's "Provider returned error"
	}
	if json.Unmarshal(body, &fields.Message) == nil {
		return &serverError{message: fields.Message}
	}
	if !json.Valid(body) && !bytes.Contains(body, []byte("<")) {
		return &serverError{message: string(body)}
	}
	_ = json.Unmarshal(body, &fields) // a field of another type is left empty
	e := &serverError{codes: fields.Type + " " + string(fields.Code) + " " + fields.Details.Code, message: fields.Message}
	if raw := fields.Metadata.Raw; raw != "" {
		e.message += ": " + cmp.Or(parseServerError([]byte(raw)).message, raw)
	}
	if status, err := strconv.Atoi(string(fields.Code)); err == nil && status >= 400 && status < 600 {
		e.status = status
	}
	return e
}

func (e *serverError) Error() string {
	if e.status == 0 {
		return cmp.Or(e.message, "an error in the stream")
	}
	if e.message == "" {
		return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.status, http.StatusText(e.status)))
	}
	return fmt.Sprintf("HTTP %d: %s", e.status, e.message)
}

func (e *serverError) mentions(phrases ...string) bool {
	return agent.Mentions(e.codes+" "+e.message, phrases...)
}

// unauthorized knows that Gemini and xAI answer a bad key with 400.
func (e *serverError) unauthorized() bool {
	return e.status == http.StatusUnauthorized || e.status == http.StatusForbidden || e.mentions("authentication", "permission", "api key")
}

// notFound knows that LM Studio answers a wrong path with 200.
func (e *serverError) notFound() bool {
	return e.status == http.StatusNotFound || e.mentions("not_found", "unexpected endpoint")
}

// flagged is a refusal that comes as an error.
func (e *serverError) flagged() bool {
	return e.mentions("_policy", "invalid_prompt", "content_filter")
}

// exhausted is a limit on spending, which no quick retry lifts.
func (e *serverError) exhausted() bool {
	return e.status == http.StatusPaymentRequired ||
		e.mentions("insufficient_quota", "spend_limit_reached", "usage_limit", "usage limit", "credit balance", "billing_")
}

func (e *serverError) limited() bool {
	return e.status == http.StatusTooManyRequests || e.mentions("rate_limit")
}

// passing reports whether the same request may succeed soon.
func (e *serverError) passing() bool {
	switch {
	case e.exhausted() || overflowed(e) || refusedTools(e) || garbled(e) || e.flagged():
		return false
	case e.status == 0:
		return e.limited() || !e.unauthorized() && !e.notFound() && !e.mentions("invalid_")
	}
	return e.limited() || e.status == http.StatusRequestTimeout || e.status == http.StatusConflict ||
		e.status >= http.StatusInternalServerError && e.status != http.StatusNotImplemented
}

// retryAfter is how long the server asks us to wait, if it says.
func (e *serverError) retryAfter() (time.Duration, bool) {
	value := e.header.Get("Retry-After")
	if wait, err := time.ParseDuration(e.header.Get("Retry-After-Ms") + "ms"); err == nil {
		return max(wait, 0), true
	}
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 1e8) * float64(time.Second)), true
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(time.Until(at), 0), true
	}
	// Gemini, and an error in one of OpenAI's streams, say it only in words.
	if match := waitPattern().FindStringSubmatch(e.message); match != nil {
		wait, err := time.ParseDuration(match[1])
		return wait, err == nil
	}
	return 0, false
}

var waitPattern = text.Pattern(`(?i:try again|retry) in ((?:[\d.]+(?:ms|[hms]))+)\b`)

func overflowed(err error) bool {
	if e, ok := errors.AsType[*serverError](err); ok {
		return e.status == http.StatusRequestEntityTooLarge || agent.IsOverflow(e.codes+" "+e.message)
	}
	return errors.Is(err, errOverflow)
}

// garbled is a server's report that its model wrote nonsense, which llama-server
// and Ollama give as an error of their own.
func garbled(err error) bool {
	e, ok := errors.AsType[*serverError](err)
	return ok && e.mentions("failed to parse input at", "error parsing tool call", "tool_use_failed")
}

// refusedTools knows the words of Ollama, llama-server, vLLM and OpenRouter.
func refusedTools(err error) bool {
	e, ok := errors.AsType[*serverError](err)
	return ok && e.mentions("does not support tools", "requires --jinja", "--enable-auto-tool-choice", "support tool use")
}
