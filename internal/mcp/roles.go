package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ralplan/internal/host"
	"ralplan/internal/repo"
)

// The most that one result may hold. Codex cuts a longer one, and Claude Code takes our word for it.
const (
	claudePage = 200_000
	otherPage  = 30_000
)

type briefInput struct {
	Turn string `json:"turn"`
	Role string `json:"role"`
	Page int    `json:"page,omitempty"`
}

func (c *call) brief(ctx context.Context, in briefInput) (string, error) {
	run, err := c.openTurn(in.Turn, in.Role)
	if err != nil {
		return "", err
	}
	report, err := c.driver.Next(ctx, run.ID)
	if err != nil {
		return "", err
	}
	if report.Turn == nil {
		return "", fmt.Errorf("turn %s is played by another backend; resume run %s to wait for it", in.Turn, run.ID)
	}
	schema, err := json.Marshal(report.Turn.Schema)
	if err != nil {
		return "", err
	}
	size := otherPage
	if c.Host == host.Claude {
		size = claudePage
	}
	pages := paginate(fmt.Sprintf("%s\n\n# How to reply\n\nLook things up with ralplan's own tools, and give each the turn %s. End by calling its submit tool, with a reply in this schema:\n\n%s",
		report.Turn.Prompt, in.Turn, schema), size)
	number := max(in.Page, 1)
	switch {
	case number > len(pages):
		return "", fmt.Errorf("the brief ends on page %d", len(pages))
	case number < len(pages):
		return fmt.Sprintf("%s\n[Page %d of %d. Get the others before you do anything else.]", pages[number-1], number, len(pages)), nil
	}
	return pages[number-1], nil
}

// paginate cuts text at line ends, into pages of at most size bytes.
func paginate(text string, size int) (pages []string) {
	for len(text) > size {
		cut := strings.LastIndexByte(text[:size], '\n') + 1
		if cut == 0 {
			cut = len(strings.ToValidUTF8(text[:size], ""))
		}
		cut = max(cut, 1)
		pages, text = append(pages, text[:cut]), text[cut:]
	}
	return append(pages, text)
}

// reply is a role's JSON. Its schema comes with the brief, so that no conversation carries all four.
type reply json.RawMessage

var replyType = map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[reply](): {Type: "object"}}

// UnmarshalJSON also takes the object inside a string, as some models and clients send it.
func (r *reply) UnmarshalJSON(data []byte) error {
	inside := string(data)
	_ = json.Unmarshal(data, &inside)
	*r = reply(inside)
	return nil
}

type submitInput struct {
	Turn  string `json:"turn"`
	Role  string `json:"role"`
	Reply reply  `json:"reply"`
}

func (c *call) submit(ctx context.Context, in submitInput) (string, error) {
	run, err := c.openTurn(in.Turn, in.Role)
	if err != nil {
		return "", err
	}
	if err := c.driver.Record(ctx, in.Turn, json.RawMessage(in.Reply)); err != nil {
		return "", err
	}
	c.notes = nil // they sum up the reply, which is not the parent's business
	next, err := c.advance(ctx, run.ID, nil)
	if err != nil {
		next = fmt.Sprintf("Call resume with run %s.", run.ID)
	}
	// Claude Code then ends the agent with no further request, and our hook tells the parent.
	c.meta = sdk.Meta{"claude/endTurn": true}
	return "Accepted. End with these words and no others; they are for the agent that started you:\n" + next, nil
}

// lookingTool is a repository tool that also takes the turn, so that later roles are handed its result.
func lookingTool(tool repo.Tool) *sdk.Tool {
	schema := *tool.Schema
	schema.Properties = maps.Clone(schema.Properties)
	schema.Properties["turn"] = &jsonschema.Schema{Type: "string"}
	schema.PropertyOrder = append([]string{"turn"}, schema.PropertyOrder...)
	schema.Required = append([]string{"turn"}, schema.Required...)
	declared := reading(tool.Name, "For a role's agent. "+tool.Description, nil)
	declared.InputSchema = &schema
	return declared
}

func (c *call) look(ctx context.Context, in map[string]json.RawMessage) (string, error) {
	var turn string
	_ = json.Unmarshal(in["turn"], &turn) // without one, the lookup is only not handed on
	delete(in, "turn")
	arguments, err := json.Marshal(in)
	if err != nil {
		return "", err
	}
	lookup := repo.Lookup{Tool: c.request.Params.Name, Args: arguments}
	if turn == "" {
		return c.driver.Repo.Look(ctx, lookup)
	}
	return c.driver.Look(ctx, turn, lookup)
}
