package api

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/responses"

	"ralplan/internal/agent"
)

// DefaultOpenAI is the newest model of its class whose price is known.
const DefaultOpenAI = openai.ChatModelGPT5_6Sol

// OpenAI returns a model of the Responses API, or how to get a key for it.
func OpenAI(name string) (agent.Agent, error) {
	e := &endpoint{
		name: "openai:" + name, url: agent.OpenAIBase(cmp.Or(env("OPENAI_BASE_URL"), "https://api.openai.com")), urlSetting: "OPENAI_BASE_URL",
		key: env("OPENAI_API_KEY"), keySetting: "OPENAI_API_KEY",
		modelAdvice: "check the model's name (a server with only Chat Completions is compatible:MODEL)",
	}
	if err := e.requireKey(); err != nil {
		return nil, err
	}
	options := append(openai.DefaultClientOptions(), e.openAIOptions()...)
	return &model{endpoint: e, protocol: responsesAPI{responses.NewResponseService(options...), name}}, nil
}

func (e *endpoint) openAIOptions() []option.RequestOption {
	return []option.RequestOption{option.WithAPIKey(e.key), option.WithBaseURL(e.url), option.WithHTTPClient(e), option.WithMaxRetries(0)}
}

// brokenOpenAI is broken for the streams of this SDK.
func brokenOpenAI(err error) error {
	if event, ok := errors.AsType[*ssestream.StreamError](err); ok {
		return parseServerError(event.Event.Data)
	}
	return broken(err)
}

type responsesAPI struct {
	service responses.ResponseService
	model   string
}

func (r responsesAPI) send(ctx context.Context, c *conversation) (step, error) {
	stream := r.service.NewStreaming(ctx, r.params(c))
	defer stream.Close()
	var s step
	var refused bool
	for stream.Next() {
		switch event := stream.Current(); event.Type {
		case "response.output_item.done":
			item := event.Item
			s.echo = append(s.echo, echoOf(item))
			if item.Type == "function_call" {
				s.calls = append(s.calls, call{id: item.CallID, name: item.Name, args: item.Arguments.OfString})
			}
			for _, part := range item.Content {
				refused = refused || part.Type == "refusal"
				if part.Type == "output_text" {
					s.text += part.Text
				}
			}
		case "error":
			return s, parseServerError([]byte(event.RawJSON()))
		case "response.completed", "response.incomplete", "response.failed":
			response := event.Response
			cache := response.Usage.InputTokensDetails
			s.usage = agent.Inclusive(response.Usage.InputTokens, cache.CachedTokens, cache.CacheWriteTokens, response.Usage.OutputTokens)
			switch {
			case refused || response.IncompleteDetails.Reason == "content_filter":
				return s, errRefused
			case event.Type == "response.incomplete":
				return s, errTooLong
			case event.Type == "response.failed":
				return s, parseServerError([]byte(response.Error.RawJSON()))
			}
			return s, nil
		}
	}
	return s, brokenOpenAI(stream.Err())
}

// echoOf is an item as input. Reasoning may come with a status, but is refused with one.
func echoOf(item responses.ResponseOutputItemUnion) json.RawMessage {
	raw := json.RawMessage(item.RawJSON())
	var fields map[string]json.RawMessage
	if item.Type == "reasoning" && json.Unmarshal(raw, &fields) == nil {
		delete(fields, "status")
		raw, _ = json.Marshal(fields) // what was just decoded always encodes
	}
	return raw
}

func (r responsesAPI) params(c *conversation) responses.ResponseNewParams {
	params := responses.ResponseNewParams{
		Model: r.model, Instructions: openai.String(c.brief.System),
		Store: openai.Bool(false), PromptCacheKey: openai.String(cacheKey(c)),
	}
	generation := generationOf(r.model)
	if reasons := (generation == 0 || generation >= 5) && !strings.Contains(r.model, "chat"); reasons { // the others refuse both
		params.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
		if generation >= 5.1 && generation <= 5.4 { // these reason only when asked to
			params.Reasoning.Effort = openai.ReasoningEffortMedium
		}
	}
	for _, t := range c.tools {
		function := &responses.FunctionToolParam{Name: t.name, Description: openai.String(t.description), Strict: openai.Bool(t.name == replyTool)}
		var schema json.Marshaler = t.schema
		if t.name == replyTool {
			schema = agent.Strict(c.brief.Schema)
		}
		function.SetExtraFields(map[string]any{"parameters": schema})
		params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: function})
	}

	var parts responses.ResponseInputMessageContentListParam
	for i, block := range c.shared {
		part := &responses.ResponseInputTextParam{Text: block}
		// From 5.6 on, a prefix is reused only where a request marks it, now and before.
		if generation >= 5.6 && (i+1 == c.cached || i+1 == len(c.shared)) {
			part.PromptCacheBreakpoint = responses.NewResponseInputTextPromptCacheBreakpointParam()
		}
		parts = append(parts, responses.ResponseInputContentUnionParam{OfInputText: part})
	}
	parts = append(parts, responses.ResponseInputContentParamOfInputText(c.own()))
	input := responses.ResponseInputParam{responses.ResponseInputItemParamOfMessage(parts, responses.EasyInputMessageRoleUser)}
	for _, s := range c.steps {
		if len(s.calls) == 0 && s.text == "" { // reasoning alone is refused
			continue
		}
		for _, item := range s.echo {
			input = append(input, param.Override[responses.ResponseInputItemUnionParam](item))
		}
		for _, call := range s.calls {
			output := responses.ResponseInputItemParamOfFunctionCallOutput(call.result)
			output.OfFunctionCallOutput.CallID = openai.String(call.id)
			input = append(input, output)
		}
	}
	if c.closing {
		input = append(input, responses.ResponseInputItemParamOfMessage(c.closingWords(), responses.EasyInputMessageRoleUser))
		params.ToolChoice.OfFunctionTool = &responses.ToolChoiceFunctionParam{Name: replyTool}
	}
	params.Input.OfInputItemList = input
	return params
}

// cacheKey sends all the turns of a run to the same cache.
func cacheKey(c *conversation) string {
	start := c.brief.System
	if len(c.shared) > 0 {
		start += c.shared[0]
	}
	sum := sha256.Sum256([]byte(start))
	return fmt.Sprintf("ralplan-%x", sum[:12])
}
