package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"ralplan/internal/agent"
)

// The exit statuses that scripts depend on.
const (
	exitYes         = 0
	exitNo          = 1
	exitError       = 2
	exitPaused      = 3
	exitInterrupted = 130
)

// These end a command whose result already says why.
var (
	errNo     = errors.New("the answer is no")
	errPaused = errors.New("paused")
)

// refusalError is a "no" with a reason, such as a plan that is not approved.
type refusalError struct{ error }

func (e refusalError) Unwrap() error { return e.error }

// exitStatus reports err, and is the one place where errors become statuses.
func (a *app) exitStatus(ctx context.Context, err error) int {
	switch {
	case err == nil:
		return exitYes
	case errors.Is(err, errNo):
		return exitNo
	case errors.Is(err, errPaused):
		return exitPaused
	}
	status := exitError
	if ctx.Err() != nil || errors.Is(err, context.Canceled) {
		status = exitInterrupted
	} else if failure, ok := errors.AsType[*agent.Failure](err); ok && failure.Kind == agent.Passing {
		status = exitPaused
	} else if _, ok := errors.AsType[refusalError](err); ok {
		status = exitNo
	}
	if !a.explained {
		a.explain(err)
	}
	if !a.printed {
		_ = result(a, struct {
			Error string `json:"error"`
		}{worded(err)}, func(io.Writer) {})
	}
	return status
}

// explain prints why the command failed.
func (a *app) explain(err error) {
	a.notef("ralplan: %s", worded(err))
	a.explained = true
}

// worded leaves out Go's own name for a Ctrl-C.
func worded(err error) string {
	return strings.NewReplacer("interrupted: "+context.Canceled.Error(), "interrupted", context.Canceled.Error(), "interrupted").Replace(err.Error())
}
