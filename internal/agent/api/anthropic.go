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

const (
	anthropicMaxOutput = 64_000 // the most that every current model allows
	lookback           = 20     // blocks before a cache mark in which the API finds an older entry
)

// Anthropic returns a model of the Messages API, or how to get a key for it.
func Anthropic(name string) (agent.Agent, error) {
	e := &endpoint{
		name: "anthropic:" + name, url: cmp.Or(env("ANTHROPIC_BASE_URL"), "https://api.anthropic.com"), urlSetting: "ANTHROPIC_BASE_URL",
		key: env("ANTHROPIC_API_KEY"), keySetting: "ANTHROPIC_API_KEY",
	}
	credential := option.WithAPIKey(e.key)
	if e.key == "" {
		e.key, e.keySetting = env("ANTHROPIC_AUTH_TOKEN"), "ANTHROPIC_AUTH_TOKEN"
		credential = option.WithAuthToken(e.key)
	}
	if err := e.check("ANTHROPIC_API_KEY"); err != nil {
		return nil, err
	}
	options := append(anthropic.DefaultClientOptions(), credential, option.WithBaseURL(e.url), option.WithHTTPClient(e), option.WithMaxRetries(0))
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
		Model: m.model, MaxTokens: anthropicMaxOutput,
		System: []anthropic.TextBlockParam{{Text: c.brief.System}},
	}
	// Generation 4.5 and the other makers' models behind gateways lack adaptive thinking.
	if strings.Contains(m.model, "claude") && !strings.Contains(m.model, "-4-5") {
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
		older = len(blocks) - lookback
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
