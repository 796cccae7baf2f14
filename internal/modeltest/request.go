package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Protocol is the API that a request used.
type Protocol string

// The protocols, named by their paths under /v1.
const (
	Messages  Protocol = "messages"
	Responses Protocol = "responses"
	Chat      Protocol = "chat/completions"
)

// Request is what the model was sent, in no protocol's form.
type Request struct {
	Protocol Protocol
	Header   http.Header
	Body     []byte
	Model    string

	System string // the system and developer messages
	Prompt string // the user's messages
	// Tools are the names on offer, the nested ones of Codex's code mode included.
	Tools []string
	// Steps counts the model's earlier responses in this conversation.
	Steps   int
	Results []Result // of all the tool calls so far
	Blocks  []Block  // the whole prompt, in the order in which a cache sees it

	stream bool
	tools  []tool
	format *jsonschema.Schema // the strict schema of a text answer
}

// Result is what a tool call returned. Only Messages can flag an error.
type Result struct {
	Text    string
	IsError bool
}

// Turn reads the last "# Your turn: critic, round 2" heading of the prompt.
// The round is 0 where the heading names none.
func (r Request) Turn() (role string, round int) {
	const heading = "# Your turn: "
	start := strings.LastIndex(r.Prompt, heading)
	if start < 0 {
		return "", 0
	}
	line, _, _ := strings.Cut(r.Prompt[start+len(heading):], "\n")
	role, rest, _ := strings.Cut(line, ",")
	_, _ = fmt.Sscanf(rest, " round %d", &round)
	return strings.ToLower(strings.TrimSpace(role)), round
}

// Holds reports whether text is anywhere in the model's context.
func (r Request) Holds(text string) bool {
	quoted := encode(text)
	for _, block := range r.Blocks {
		if strings.Contains(block.JSON, string(quoted[1:len(quoted)-1])) {
			return true
		}
	}
	return false
}

func (r *Request) addText(role, text string) {
	switch {
	case text == "":
	case role == "system" || role == "developer":
		r.System += text + "\n"
	case role == "user":
		r.Prompt += text + "\n"
	}
}

func (r *Request) addBlock(raw json.RawMessage) { r.Blocks = append(r.Blocks, newBlock(raw)) }

// unanswered tracks tool calls: every API refuses a call without a result, and
// a result without a call.
type unanswered map[string]bool

func (u unanswered) answer(id string) error {
	if !u[id] {
		return fmt.Errorf("no tool call was found for the result with id %q", id)
	}
	delete(u, id)
	return nil
}

func (u unanswered) check() error {
	for id := range u {
		return fmt.Errorf("no result was found for the tool call with id %q", id)
	}
	return nil
}
