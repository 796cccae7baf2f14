// Package mcp is ralplan as an MCP server: a few tools by which a host's agent
// starts a run and follows it, and by which its sub-agents play the roles.
// No tool approves, rejects or cancels.
package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ralplan/internal/config"
	"ralplan/internal/host"
	"ralplan/internal/planning"
	"ralplan/internal/repo"
	"ralplan/internal/version"
)

// Together these keep a call within the minute that hosts allow unless they are told otherwise.
const (
	DefaultWait = 45 * time.Second
	overtime    = 10 * time.Second
)

var errTooSlow = errors.New("this took longer than a call may; ask for less, or use ralplan in a terminal")

// Server serves the repository around Dir.
type Server struct {
	Host host.Host
	Dir  string
	// Wait is the longest that a call waits for a run, which goes on without it.
	Wait time.Duration
	// ParseFlags reads the flags of `ralplan plan`.
	ParseFlags func(words []string) (Flags, error)

	// addresses holds the --base-url of each run, since a journal is not trusted with a remote one.
	addresses sync.Map
}

// Flags is what the planning flags say.
type Flags struct {
	Request      planning.Request
	Settings     []planning.Flag
	ContextFiles []string
}

// Serve answers on standard input and output until the host hangs up.
func (s *Server) Serve(ctx context.Context) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "ralplan", Version: version.String()}, nil)
	// Claude Code would otherwise spend a request of the whole conversation on finding the tool.
	atHand := sdk.Meta{"anthropic/alwaysLoad": true}
	add(s, server, writing(host.PlanTool, "Have a change planned and reviewed, or a plan revised. Changes no code.", atHand), (*call).plan)
	add(s, server, writing(host.ResumeTool, "Wait for a planning run, or go on with one that stopped short.", atHand), (*call).resume)
	add(s, server, reading(host.StatusTool, "Say where a planning run stands.", nil), (*call).status)
	add(s, server, writing(host.AnswerTool, "Pass on the user's answer to a run's question.", nil), (*call).answer)
	add(s, server, reading(host.BriefTool, "For a role's agent: get your brief.", sdk.Meta{"anthropic/maxResultSizeChars": 2 * claudePage}), (*call).brief)
	add(s, server, writing(host.SubmitTool, "For a role's agent: send your reply.", nil), (*call).submit)
	for _, tool := range repo.Tools() {
		add(s, server, lookingTool(tool), (*call).look)
	}
	return server.Run(ctx, &sdk.StdioTransport{})
}

func reading(name, description string, meta sdk.Meta) *sdk.Tool {
	return &sdk.Tool{Name: name, Description: description, Meta: meta, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}}
}

func writing(name, description string, meta sdk.Meta) *sdk.Tool {
	return &sdk.Tool{Name: name, Description: description, Meta: meta, Annotations: &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}}
}

// call is one call of a tool, with a fresh view of the repository and its settings.
type call struct {
	*Server
	request  *sdk.CallToolRequest
	driver   *planning.Driver
	deadline time.Time
	notes    []string
	meta     sdk.Meta // of the result
}

func add[Input any](s *Server, server *sdk.Server, tool *sdk.Tool, handle func(*call, context.Context, Input) (string, error)) {
	if tool.InputSchema == nil {
		schema, err := jsonschema.For[Input](&jsonschema.ForOptions{TypeSchemas: replyType})
		if err != nil {
			panic(err)
		}
		tool.InputSchema = schema
	}
	answer := func(ctx context.Context, c *call) (string, error) {
		var input Input
		if arguments := c.request.Params.Arguments; len(arguments) > 0 {
			decoder := json.NewDecoder(bytes.NewReader(arguments))
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&input); err != nil {
				return "", fmt.Errorf("the arguments do not fit the tool's schema: %w", err)
			}
		}
		if err := c.open(); err != nil {
			return "", err
		}
		return handle(c, ctx, input)
	}
	server.AddTool(tool, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		c := &call{Server: s, request: request, deadline: time.Now().Add(s.Wait)}
		ctx, release := context.WithTimeoutCause(ctx, max(s.Wait, DefaultWait)+overtime, errTooSlow)
		defer release()
		output, err := answer(ctx, c)
		if err != nil {
			err = cmp.Or(context.Cause(ctx), err)
			output = err.Error()
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: output}}, IsError: err != nil, Meta: c.meta}, nil
	})
}

func (c *call) open() error {
	r, err := repo.Open(c.Dir)
	if err != nil {
		return err
	}
	settings, err := config.Load(r.Root())
	if err != nil {
		return err
	}
	if settings.Backend == "" {
		settings.Backend = c.Host.Backend()
	}
	c.driver = planning.New(r, settings)
	c.driver.Watcher = c
	return nil
}

// Log keeps what the driver says as a run starts, such as why it is deliberate.
func (c *call) Log(line string) { c.notes = append(c.notes, line) }

// Update hears nothing, since no model's turn is taken in this process.
func (*call) Update(planning.Progress) {}
