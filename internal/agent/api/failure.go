package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"ralplan/internal/agent"
	"ralplan/internal/repo"
)

const (
	maxRetries = 5
	firstWait  = 500 * time.Millisecond // doubles each time
	maxWait    = time.Minute            // past it, the run pauses instead
)

// The ways in which a server that took the request gives no reply.
var (
	errNoStream = errors.New("the server did not answer with a stream")
	errCut      = errors.New("the stream was cut before the reply ended")
	errRefused  = errors.New("the model refused to answer")
	errGarbled  = errors.New("the model wrote neither a tool call nor JSON")
	errLookedOn = errors.New("the model called a tool when its reply was due")
	errEndless  = errors.New("the model kept calling tools and gave no reply")
	errOverflow = errors.New("the context window is too small")
	errTooLong  = errors.New("the reply was cut off at the output limit")
	errCapped   = errors.New("the reply was cut off at the server's default output limit")
	// errSqueezed is what a local server gives when the prompt nearly fills its window.
	errSqueezed = fmt.Errorf("%w, or at the end of the context window", errTooLong)
)

// retry repeats attempt while its error may pass. The SDKs' own retries are
// off: they are silent, and do not cover a stream that breaks.
func (e *endpoint) retry(ctx context.Context, observer agent.Observer, attempt func() error) error {
	for retries := 0; ; retries++ {
		err := attempt()
		if err == nil || ctx.Err() != nil || retries == maxRetries || !mayPass(err) {
			return err
		}
		wait := firstWait << retries
		wait -= rand.N(wait / 4)
		if refused, ok := errors.AsType[*serverError](err); ok {
			if asked, ok := refused.retryAfter(); ok {
				wait = asked
			}
		}
		if wait > maxWait {
			return err
		}
		observer.Notice(fmt.Sprintf("%s; retry %d of %d in %s", e.cause(err), retries+1, maxRetries, wait.Round(100*time.Millisecond)))
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

func mayPass(err error) bool {
	if refused, ok := errors.AsType[*serverError](err); ok {
		return refused.passing()
	}
	return errors.Is(err, errCut) || unreachable(err)
}

// unreachable tells a network's failure from a bad address or certificate.
func unreachable(err error) bool {
	_, network := errors.AsType[*net.OpError](err)
	request, failed := errors.AsType[*url.Error](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		failed && (request.Timeout() || strings.Contains(request.Err.Error(), "http2:") || strings.Contains(request.Err.Error(), "server closed"))
}

// broken explains why a stream ended before its last event.
func broken(err error) error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return errTooLong
	}
	_, refused := errors.AsType[*serverError](err)
	_, unsent := errors.AsType[*url.Error](err)
	if refused || unsent || errors.Is(err, errNoStream) {
		return err
	}
	if err != nil {
		return fmt.Errorf("%w (%w)", errCut, err)
	}
	return errCut
}

// failure says what kind of failure err is, and what to do about it.
func (e *endpoint) failure(err error) *agent.Failure {
	if failure, ok := errors.AsType[*agent.Failure](err); ok {
		failure.Message = e.scrub(failure.Message)
		return failure
	}
	kind, advice := e.advise(err)
	failure := &agent.Failure{Kind: kind, Message: e.cause(err) + "; " + advice}
	if refused, ok := errors.AsType[*serverError](err); ok && kind == agent.Passing {
		if wait, _ := refused.retryAfter(); wait > 0 {
			failure.ResetAt = time.Now().Add(wait)
		}
	}
	return failure
}

func (e *endpoint) advise(err error) (agent.Kind, string) {
	refused, ok := errors.AsType[*serverError](err)
	switch {
	case errors.Is(err, errTooLong):
		return agent.Malformed, "a shorter reply is needed"
	case errors.Is(err, errGarbled) || errors.Is(err, errLookedOn):
		return agent.Malformed, "a well-formed reply is needed"
	case errors.Is(err, errRefused) || errors.Is(err, errEndless) || ok && refused.flagged():
		return agent.Fatal, "reword the task, or give the role another model"
	case ok && refused.exhausted():
		return agent.Passing, "a usage limit is reached: wait, add credit, or use another backend"
	case overflowed(err):
		return agent.Fatal, cmp.Or(e.windowAdvice, "shorten the task and its notes, or use a model with a larger context window")
	case ok && refused.limited():
		return agent.Passing, "the rate limit holds: wait, or use another backend"
	case ok && refused.passing():
		return agent.Passing, "the service is overloaded or down: wait, or use another backend"
	case mayPass(err):
		return agent.Passing, "check the network, and that the server is running"
	case ok && refused.unauthorized():
		return agent.Fatal, "the key is not accepted: check " + e.keySetting
	case ok && refused.notFound():
		return agent.Fatal, fmt.Sprintf("%s, and check %s", cmp.Or(e.modelAdvice, "check the model's name"), e.urlSetting)
	case ok && refused.status >= http.StatusBadRequest:
		return agent.Fatal, "check the model's name, or give the role another model"
	}
	return agent.Fatal, "check " + e.urlSetting
}

// cause is one short line that holds no key.
func (e *endpoint) cause(err error) string {
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = fmt.Errorf("cannot reach %s: %w", e.host(), request.Err)
	}
	return e.name + ": " + strings.TrimSuffix(agent.Excerpt(e.scrub(err.Error())), ".")
}

// scrub removes keys, which some servers repeat in their errors.
func (e *endpoint) scrub(message string) string {
	if len(e.key) >= 8 { // a shorter one is a placeholder, and may be any word
		message = strings.ReplaceAll(message, e.key, "[key]")
	}
	return repo.Redact(message)
}
