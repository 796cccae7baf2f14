package client

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"ralplan/internal/agent"
	"ralplan/internal/repo"
)

// errOverflow accompanies the failure of a brief that does not fit.
var errOverflow = errors.New("context overflow")

type overflowError struct{ *agent.Failure }

func (e overflowError) Unwrap() []error { return []error{e.Failure, errOverflow} }

// Failed classes the error that a client reported, by its HTTP status (0 if it
// gave none) and, since that is often all there is, by its words.
func (c Call) Failed(status int, words string) error {
	said := cmp.Or(c.Quote(words), "it gave no cause")
	switch {
	case agent.IsLimitNotice(words) || agent.Mentions(words, "usage limit", "quota", "credit balance", "spend limit"):
		return agent.UsageLimit(said)
	case agent.Mentions(words, "sandbox required but unavailable"):
		cause, _, _ := strings.Cut(words, " · ") // the rest advises doing without
		return c.Unconfined(cause)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return c.fail(agent.Fatal, "was refused its key or login (%d): %s; mend the key, or run `%s`", status, said, c.Login)
	case agent.Mentions(words, "not logged in", "log out and sign in", "/login"):
		return c.fail(agent.Fatal, "is not logged in: %s; run `%s`", said, c.Login)
	case status == http.StatusRequestEntityTooLarge || agent.IsOverflow(words):
		return overflowError{c.fail(agent.Fatal, "ran out of context window: %s; shorten the request or choose a larger model", said)}
	case agent.Mentions(words, "output token maximum", "max_output_tokens"):
		return c.fail(agent.Malformed, "reached the model's output limit before the reply was whole; the reply must be shorter")
	case status == http.StatusNotFound || agent.Mentions(words, "does not exist"):
		return c.fail(agent.Fatal, "finds no such model: %s; name another, as in %s:MODEL", said, c.Name)
	case status == http.StatusTooManyRequests:
		return c.fail(agent.Passing, "is rate limited (429): %s", said)
	case status >= http.StatusInternalServerError || agent.Mentions(words, "overloaded", "high demand", "at capacity"):
		return c.fail(agent.Passing, "finds the service overloaded or down: %s", said)
	case status == http.StatusRequestTimeout || status == 0 && agent.Mentions(words, "connect", "stream", "timed out", "network", "error sending request"):
		return c.fail(agent.Passing, "lost its connection, or the stream was cut: %s", said)
	case agent.Mentions(words, "content_filter", "usage policy", "flagged"):
		return c.Refused(words)
	}
	return c.fail(agent.Fatal, "failed: %s; check it with `ralplan doctor`, or choose another backend", said)
}

// Refused is the failure of a model that declined to answer.
func (c Call) Refused(words string) error {
	return c.fail(agent.Fatal, "reports that the model refused to answer: %s; reword the request or choose another model", c.Quote(words))
}

// Unconfined is the failure of a worker whose sandbox does not work here.
func (c Call) Unconfined(words string) error {
	return c.fail(agent.Fatal, "cannot work here, because its sandbox is unavailable: %s; on Linux install bubblewrap and socat "+
		"and allow user namespaces, or give --worker a command of your own", c.Quote(words))
}

// crashed is the failure of a client that ended before its last event.
func (c Call) crashed(exit error, exited bool, stderr string) error {
	words := withoutWarnings(stderr)
	switch {
	case !exited:
		return c.fail(agent.Passing, "was ended from outside (%v)", exit)
	case agent.Mentions(words, "unknown option", "unexpected argument", "unknown configuration field", "unknown feature"):
		return c.fail(agent.Fatal, "is a version that ralplan cannot drive: %s; update it with `npm install -g %s`", c.Quote(words), c.Package)
	case strings.TrimSpace(words) == "":
		words = "it ended without a result"
	}
	return c.Failed(0, words)
}

func withoutWarnings(output string) string {
	lines := slices.Collect(strings.Lines(output))
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "WARNING") }), "")
}

func (c Call) fail(kind agent.Kind, format string, args ...any) *agent.Failure {
	return &agent.Failure{Kind: kind, Message: c.Title + " " + fmt.Sprintf(format, args...)}
}

// Quote makes a client's words fit to print: one short line, with no key.
func (c Call) Quote(words string) string {
	return strings.TrimSuffix(agent.Excerpt(c.scrub(words)), ".")
}

// scrub removes the keys that servers like to echo.
func (c Call) scrub(words string) string {
	const shortestKey = 8
	for _, pair := range c.Env {
		name, value, _ := strings.Cut(pair, "=")
		if len(value) >= shortestKey && agent.Mentions(name, "key", "token", "secret", "password", "header") {
			words = strings.ReplaceAll(words, value, "[redacted]")
		}
	}
	return repo.Redact(words)
}
