package modeltest

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Fault is a way for a request to go wrong, in the form that each API gives it.
type Fault string

// The faults. An endless tool loop is a script that always calls a tool.
const (
	Unauthorized    Fault = "401"
	UnknownModel    Fault = "unknown model"
	RateLimited     Fault = "429" // with Retry-After: 1
	Overloaded      Fault = "529" // 503 from OpenAI
	ContextOverflow Fault = "context overflow"
	UsageLimit      Fault = "usage limit" // an HTTP error; a subscription's ends at LimitResets
	CutStream       Fault = "cut stream"  // the body ends, cleanly, in mid-answer
	Hang            Fault = "hang"
	Refusal         Fault = "refusal"
	OutputLimit     Fault = "output limit"
	Prose           Fault = "prose"
	LimitNotice     Fault = "limit notice" // a usage-limit notice as a successful answer
)

// LimitResets is when the allowance of a UsageLimit comes back.
var LimitResets = time.Now().Add(3 * time.Hour).Truncate(time.Hour)

// faultTexts is what the model says under the faults that get a status of 200.
var faultTexts = map[Fault]string{
	CutStream:   `{"unfinished": "the connection broke in the middle of`,
	OutputLimit: `{"unfinished": "the answer ran out of room in the middle of`,
	Refusal:     "I can't help with that.",
	Prose:       "The plan looks good to me, so I approve it.",
	LimitNotice: "You've hit your limit · resets 3pm (UTC)",
}

// apiError is an HTTP error.
type apiError struct {
	status              int
	kind, code, message string
	header              map[string]string
	resetsAt            int64
}

func invalid(message string) apiError {
	return apiError{status: http.StatusBadRequest, kind: "invalid_request_error", message: message}
}

// httpError is the fault as an HTTP error, if it is one.
func (f Fault) httpError(r Request) (apiError, bool) {
	table := openAIErrors
	if r.Protocol == Messages {
		table = anthropicErrors
	}
	e, ok := table(r)[f]
	return e, ok
}

func anthropicErrors(r Request) map[Fault]apiError {
	limit := invalid("You have reached your specified API usage limits. You will regain access on " + LimitResets.UTC().Format("2006-01-02 at 15:04 UTC."))
	if strings.Contains(r.Header.Get("Anthropic-Beta"), "oauth") {
		limit = apiError{status: 429, kind: "rate_limit_error", message: "This request would exceed your account's rate limit.", header: map[string]string{
			"Anthropic-Ratelimit-Unified-Status":               "rejected",
			"Anthropic-Ratelimit-Unified-Representative-Claim": "five_hour",
			"Anthropic-Ratelimit-Unified-Reset":                strconv.FormatInt(LimitResets.Unix(), 10),
		}}
	}
	return map[Fault]apiError{
		Unauthorized:    {status: 401, kind: "authentication_error", message: "invalid x-api-key"},
		UnknownModel:    {status: 404, kind: "not_found_error", message: "model: " + r.Model},
		RateLimited:     {status: 429, kind: "rate_limit_error", message: "This request would exceed the rate limit for your organization.", header: map[string]string{"Retry-After": "1"}},
		Overloaded:      {status: 529, kind: "overloaded_error", message: "Overloaded"},
		ContextOverflow: invalid("prompt is too long: 250000 tokens > 200000 maximum"),
		UsageLimit:      limit,
	}
}

func openAIErrors(r Request) map[Fault]apiError {
	limit := apiError{status: 429, kind: "insufficient_quota", code: "insufficient_quota", message: "You exceeded your current quota, please check your plan and billing details."}
	if strings.HasPrefix(r.Header.Get("Originator"), "codex") {
		limit = apiError{status: 429, kind: "usage_limit_reached", message: "The usage limit has been reached", resetsAt: LimitResets.Unix()}
	}
	// Like OpenAI, this echoes the key, so that tests see whether it is passed on.
	key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	return map[Fault]apiError{
		Unauthorized:    {status: 401, kind: "invalid_request_error", code: "invalid_api_key", message: "Incorrect API key provided: " + key + "."},
		UnknownModel:    {status: 404, kind: "invalid_request_error", code: "model_not_found", message: "The model `" + r.Model + "` does not exist or you do not have access to it."},
		RateLimited:     {status: 429, kind: "requests", code: "rate_limit_exceeded", message: "Rate limit reached for requests. Please try again in 1s.", header: map[string]string{"Retry-After": "1"}},
		Overloaded:      {status: 503, kind: "server_error", message: "The engine is currently overloaded, please try again later."},
		ContextOverflow: {status: 400, kind: "invalid_request_error", code: "context_length_exceeded", message: "Your input exceeds the context window of this model."},
		UsageLimit:      limit,
	}
}

func (e apiError) write(w http.ResponseWriter) {
	for name, value := range e.header {
		w.Header().Set(name, value)
	}
	details := object{"type": e.kind, "message": e.message}
	if e.code != "" {
		details["code"] = e.code
	}
	if e.resetsAt != 0 {
		details["resets_at"] = e.resetsAt
	}
	writeJSON(w, e.status, object{"type": "error", "error": details})
}
