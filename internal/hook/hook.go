// Package hook answers a host's hook events. It freezes a conversation from
// /ralplan until the person decides, and sends vague commands to planning.
// It never allows anything: what it has nothing against, the host decides.
package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"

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
	if err := json.NewDecoder(unicode.UTF8BOM.NewDecoder().Reader(in)).Decode(&input); err != nil {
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
		return c.unsaved(r, err)
	}
	return r
}

// unsaved corrects a response whose record could not be kept, so that nobody
// is told of a freeze, or of its end, that the next event will not find.
func (c *conversation) unsaved(r response, err error) response {
	cause := fmt.Sprintf("this conversation's record cannot be written (%v). Make that folder writable", err)
	switch {
	case c.saved.Since.IsZero() && !c.Since.IsZero():
		return response{verdict: deny, reason: fmt.Sprintf("ralplan: the freeze cannot begin, since %s and try again.", cause)}
	case c.Since.IsZero() && (&conversation{event: c.event, record: c.saved}).frozen():
		return response{verdict: deny, reason: fmt.Sprintf("ralplan: the freeze cannot end, since %s and try again, or go on in a new one.", cause)}
	}
	r.notice = strings.TrimSpace(fmt.Sprintf("%s\nralplan: %s.", r.notice, cause))
	return r
}
