// Package hook answers a host's hook events. It freezes a conversation from
// /ralplan until the person decides, and sends vague commands to planning.
// It never allows anything: what it has nothing against, the host decides.
package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"ralplan/internal/host"
)

type kind int

const (
	ignored kind = iota
	resumed      // the conversation was compacted or reopened
	prompted
	usingTool
	usedTool
	stopping
)

// event is what happened, in no host's form.
type event struct {
	kind         kind
	host         host.Host
	conversation string
	dir          string
	// turn tells one prompt from the next. It may be empty.
	turn string

	prompt   string
	byPerson bool

	tool   tool
	result string

	// The id and the type of the sub-agent, if it is one.
	agentID, agent string

	heldOpen bool // another hook has kept the agent from stopping
}

type verdict int

const (
	noObjection verdict = iota
	ask                 // the person must consent
	deny                // the tool or the prompt goes no further
	halt                // the turn ends, whatever other hooks want
)

// response is what we have to say. The zero response prints nothing.
type response struct {
	verdict verdict
	// reason goes with a verdict.
	reason string
	// note is for the model alone, and notice for the person alone.
	note, notice string
}

// Answer reads one event from in, and writes to out what there is to say.
func Answer(ctx context.Context, h host.Host, in io.Reader, out io.Writer) error {
	var input payload
	if err := json.NewDecoder(in).Decode(&input); err != nil {
		return fmt.Errorf("cannot read the event: %w; %s sends it as JSON on standard input", err, h.Title())
	}
	e := input.event(h)
	if e.kind == ignored || e.conversation == "" {
		return nil
	}
	r := respond(ctx, e)
	if r == (response{}) {
		return nil
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	if h == host.Cursor {
		return encoder.Encode(r.forCursor(e))
	}
	return encoder.Encode(r.forClaude(e, input.Event))
}

func respond(ctx context.Context, e event) response {
	c := open(e)
	var r response
	switch e.kind {
	case prompted:
		r = c.onPrompt(ctx)
	case usingTool:
		r = c.onTool()
	case usedTool:
		r = c.onResult()
	case resumed:
		r.note = c.standing()
	case stopping:
		r = c.onStop(ctx)
	case ignored:
	}
	if err := c.save(); err != nil {
		r.notice = fmt.Sprintf("ralplan cannot keep this conversation's freeze up to date: %v", err)
	}
	return r
}
