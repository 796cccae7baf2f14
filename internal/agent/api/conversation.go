package api

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ralplan/internal/agent"
)

// conversation is one turn, in no provider's terms.
type conversation struct {
	brief agent.Brief
	tools []tool

	shared   []string // the blocks of the brief that fit, the same for every role
	found    []string // results of steps that no longer fit as steps
	steps    []step   // since the brief was last fitted
	cached   int      // how many of shared an earlier request marked for the cache
	window   window   // that the conversation was fitted to
	trimmed  bool     // evidence was left out
	squeezed bool     // room has been made for a reply that was cut off
	closing  bool     // the next step must be the reply
}

// step is one response of the model.
type step struct {
	text  string
	calls []call
	// echo is the response as the provider wants it back, reasoning included.
	echo  []json.RawMessage
	usage agent.Usage
}

// call is a tool call and, once it has run, its result.
type call struct {
	id, name, args string
	result         string
	failed         bool
}

func newConversation(brief agent.Brief, cached int) (*conversation, error) {
	tools, err := toolsFor(brief)
	c := &conversation{brief: brief, tools: tools, cached: cached}
	c.share(func(string) bool { return true })
	return c, err
}

// share fills the shared blocks, with the evidence that keep accepts. Earlier
// versions of the plan are the first thing that a trimmed conversation loses.
func (c *conversation) share(keep func(evidence string) bool) {
	c.shared = nil
	for _, block := range c.brief.Shared {
		if strings.TrimSpace(block.Text) == "" || block.Superseded && c.trimmed {
			continue
		}
		if !block.Evidence || keep(block.Text) {
			c.shared = append(c.shared, block.Text)
		}
	}
}

// own is the role's part of the first message.
func (c *conversation) own() string {
	var b strings.Builder
	for _, result := range c.found {
		b.WriteString(result + "\n\n")
	}
	b.WriteString(c.brief.Own)
	if c.trimmed {
		b.WriteString("\n\nSome code was left out to fit your context window. Look up what you need, a few lines at a time.")
	}
	fmt.Fprintf(&b, "\n\nEnd your turn by calling `%s` with `%s` filled in.", replyTool, c.brief.Reply)
	return b.String()
}

// closingWords end the last message when the next step must be the reply.
func (c *conversation) closingWords() string {
	return fmt.Sprintf("No more look-ups. Call `%s` now, with `%s` filled in from what you know.", replyTool, c.brief.Reply)
}

// results is what the turn's look-ups have found, oldest first.
func (c *conversation) results() []string {
	results := slices.Clone(c.found)
	for _, s := range c.steps {
		for _, call := range s.calls {
			if !call.failed {
				results = append(results, call.result)
			}
		}
	}
	return results
}

// reply returns the arguments of the reply tool, or else the step's text.
func (s step) reply() (answer string, called bool) {
	for _, c := range s.calls {
		if c.name == replyTool {
			return c.args, true
		}
	}
	return s.text, false
}

func (s step) promptTokens() int { return int(s.usage.Tokens() - s.usage.Output) }
