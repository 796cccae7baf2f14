package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"ralplan/internal/agent"
)

// DefaultAnthropic is the newest model of its class whose price is known.
const DefaultAnthropic = anthropic.ModelClaudeOpus5

// Anthropic returns a model of the Messages API, or how to get a key for it.
func Anthropic(name string) (agent.Agent, error) {
	const home = "https://api.anthropic.com"
	e := &endpoint{
		name: "anthropic:" + name, url: withoutVersion(cmp.Or(env("ANTHROPIC_BASE_URL"), home)), urlSetting: "ANTHROPIC_BASE_URL",
		key: env("ANTHROPIC_API_KEY"), keySetting: "ANTHROPIC_API_KEY",
	}
	if token := env("ANTHROPIC_AUTH_TOKEN"); e.key == "" && token != "" {
		e.key, e.keySetting = token, "ANTHROPIC_AUTH_TOKEN"
	}
	if err := e.requireKey(); err != nil {
		return nil, err
	}
	options := append(anthropic.DefaultClientOptions(), option.WithAPIKey(e.key), option.WithBaseURL(e.url), option.WithHTTPClient(e), option.WithMaxRetries(0))
	if e.url != home {
		// A gateway is set up for Claude Code, whose headers are older than the SDK's.
		options = append(options, option.WithHeader("Anthropic-Version", "2023-06-01"))
		if e.keySetting == "ANTHROPIC_API_KEY" {
			options = append(options, option.WithHeaderDel("Authorization"), option.WithHeader("X-Api-Key", e.key))
		}
	}
	return &model{endpoint: e, protocol: messagesAPI{anthropic.NewMessageService(options...), name}}, nil
}

type messagesAPI struct {
	service anthropic.MessageService
	model   string
}

func (m messagesAPI) send(ctx context.Context, c *conversation) (step, error) {
	stream := m.service.NewStreaming(ctx, m.params(c))
	defer stream.Close()
	var message anthropic.Message
	for stream.Next() && message.Accumulate(stream.Current()) == nil {
	}
	s := step{usage: agent.Usage{
		Input: message.Usage.InputTokens, Output: message.Usage.OutputTokens,
		CacheRead: message.Usage.CacheReadInputTokens, CacheWrite: message.Usage.CacheCreationInputTokens,
	}}
	if event, ok := errors.AsType[*anthropic.Error](stream.Err()); ok {
		return s, parseServerError([]byte(event.RawJSON()))
	}
	switch message.StopReason {
	case "":
		return s, broken(stream.Err())
	case anthropic.StopReasonRefusal:
		return s, errRefused
	case anthropic.StopReasonMaxTokens:
		return s, errTooLong
	case anthropic.StopReasonModelContextWindowExceeded:
		return s, errOverflow
	default:
	}
	for _, block := range message.Content {
		s.text += block.Text
		if block.Type == "tool_use" {
			s.calls = append(s.calls, call{id: block.ID, name: block.Name, args: string(block.Input)})
		}
		if block.Type != "text" || strings.TrimSpace(block.Text) != "" { // the API refuses its own blank text
			s.echo = append(s.echo, json.RawMessage(block.RawJSON()))
		}
	}
	return s, nil
}

func (m messagesAPI) params(c *conversation) anthropic.MessageNewParams {
	params := anthropic.MessageNewParams{
		Model: m.model, MaxTokens: 32_000, // what older models, and other makers' behind a gateway, allow
		System: []anthropic.TextBlockParam{{Text: c.brief.System}},
	}
	if generationOf(m.model) >= 4.6 {
		params.MaxTokens = 64_000 // thinking counts against it
		params.Thinking.OfAdaptive = &anthropic.ThinkingConfigAdaptiveParam{}
	}
	for _, t := range c.tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: t.name, Description: anthropic.String(t.description), InputSchema: param.Override[anthropic.ToolInputSchemaParam](t.schema),
		}})
	}

	var blocks []anthropic.ContentBlockParamUnion
	for _, block := range c.shared {
		blocks = append(blocks, anthropic.NewTextBlock(block))
	}
	// Four marks are allowed. Two are where the shared part ends, and where it
	// ended last time, which may be further back than the API looks. Without a
	// last time, as on resuming, the older mark doubles the reach instead.
	older := c.cached
	if older == 0 || older > len(blocks) {
		older = len(blocks) - agent.Lookback
	}
	if older > 0 {
		mark(blocks[:older])
	} else {
		params.System[0].CacheControl = anthropic.NewCacheControlEphemeralParam()
	}
	mark(blocks)

	// The other two are where this request ends, and where the one before ended.
	blocks = append(blocks, anthropic.NewTextBlock(c.own()))
	for i, s := range c.steps {
		if len(s.calls) == 0 && strings.TrimSpace(s.text) == "" {
			continue
		}
		if i == len(c.steps)-1 {
			mark(blocks)
		}
		var echo []anthropic.ContentBlockParamUnion
		for _, block := range s.echo {
			echo = append(echo, param.Override[anthropic.ContentBlockParamUnion](block))
		}
		params.Messages = append(params.Messages, anthropic.NewUserMessage(blocks...), anthropic.NewAssistantMessage(echo...))
		blocks = nil
		for _, call := range s.calls {
			blocks = append(blocks, anthropic.NewToolResultBlock(call.id, call.result, call.failed))
		}
	}
	if c.closing {
		// Words only: a forced tool choice would rule out thinking, and void the cache.
		blocks = append(blocks, anthropic.NewTextBlock(c.closingWords()))
	} else {
		mark(blocks)
	}
	params.Messages = append(params.Messages, anthropic.NewUserMessage(blocks...))
	return params
}

// mark asks for everything up to the last of blocks to be cached.
func mark(blocks []anthropic.ContentBlockParamUnion) {
	if len(blocks) > 0 {
		*blocks[len(blocks)-1].GetCacheControl() = anthropic.NewCacheControlEphemeralParam()
	}
}
