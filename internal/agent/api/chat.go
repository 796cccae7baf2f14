package api

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"

	"ralplan/internal/agent"
)

// Compatible returns a model of any Chat Completions server. It has a key of its
// own, so that OpenAI's never reaches another server. A window of 0 is unknown.
func Compatible(name, baseURL string, contextWindow int) (agent.Agent, error) {
	if baseURL == "" {
		return nil, errors.New("there is no address; give --base-url or RALPLAN_BASE_URL, such as http://localhost:8080/v1")
	}
	e := &endpoint{
		name: "compatible:" + name, url: agent.OpenAIBase(baseURL), urlSetting: "--base-url, which mostly ends in /v1",
		key: env("RALPLAN_API_KEY"), keySetting: "RALPLAN_API_KEY",
		windowAdvice: "start the server with a context window of 32768 tokens or more (and raise context_window, if it is set)",
	}
	if err := e.check(); err != nil {
		return nil, err
	}
	return &model{endpoint: e, protocol: newChatAPI(e, name), window: windowOf(contextWindow)}, nil
}

// ampleReply is more tokens than a plan takes. A reply that is cut later ran on.
const ampleReply = 8000

// chatAPI keeps to the fields that every server takes.
type chatAPI struct {
	service openai.ChatCompletionService
	model   string
	// maxTokens is sent only to a server that has shown a small default: others
	// refuse the field, or a number that the prompt leaves no room for.
	maxTokens param.Opt[int64]
}

func newChatAPI(e *endpoint, model string) *chatAPI {
	return &chatAPI{service: openai.NewChatCompletionService(e.openAIOptions()...), model: model}
}

func (a *chatAPI) send(ctx context.Context, c *conversation) (step, error) {
	params, err := a.params(c)
	if err != nil {
		return step{}, err
	}
	s, err := a.stream(ctx, params)
	if e, ok := errors.AsType[*serverError](err); ok && c.closing && e.mentions("response_format", "json_schema") {
		params.ResponseFormat.OfJSONSchema = nil // the message holds the schema too
		return a.stream(ctx, params)
	}
	return s, err
}

func (a *chatAPI) stream(ctx context.Context, params openai.ChatCompletionNewParams) (step, error) {
	stream := a.service.NewStreaming(ctx, params)
	defer stream.Close()
	var message chatMessage
	var usage agent.Usage
	var finish string
	for stream.Next() {
		chunk := stream.Current()
		if chunk.JSON.Usage.Valid() {
			cache := chunk.Usage.PromptTokensDetails
			output := max(chunk.Usage.CompletionTokens, chunk.Usage.TotalTokens-chunk.Usage.PromptTokens) // Gemini counts its reasoning only in the total
			usage = agent.Inclusive(chunk.Usage.PromptTokens, cache.CachedTokens, cache.CacheWriteTokens, output)
		}
		for _, choice := range chunk.Choices {
			message.add(choice.Delta)
			if choice.FinishReason != "" {
				finish = choice.FinishReason
			}
		}
	}
	switch {
	case finish == "" || finish == "error" || finish == "insufficient_system_resource":
		return step{usage: usage}, brokenOpenAI(stream.Err())
	case strings.HasPrefix(finish, "content_filter") || message.refused:
		return step{usage: usage}, errRefused
	case finish == "length" && !params.MaxTokens.Valid() && isSmallDefault(usage.Output):
		a.maxTokens = openai.Int(ampleReply)
		return step{usage: usage}, errCapped
	case finish == "length" && usage.Output < min(usage.Tokens()/4, ampleReply):
		return step{usage: usage}, errSqueezed
	case finish == "length":
		return step{usage: usage}, errTooLong
	}
	s, err := message.step()
	s.usage = usage
	return s, err
}

// isSmallDefault tells a server's own output limit, a round number, from the end of its window.
func isSmallDefault(tokens int64) bool {
	return tokens > 0 && tokens < ampleReply && (tokens%256 == 0 || tokens%1000 == 0)
}

func (a *chatAPI) params(c *conversation) (openai.ChatCompletionNewParams, error) {
	params := openai.ChatCompletionNewParams{Model: a.model, MaxTokens: a.maxTokens}
	params.StreamOptions.IncludeUsage = openai.Bool(true)
	if c.closing {
		return params, closeChat(&params, c)
	}
	for _, t := range c.tools {
		function := openai.FunctionDefinitionParam{Name: t.name, Description: openai.String(t.description)}
		function.SetExtraFields(map[string]any{"parameters": t.schema})
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(function))
	}
	params.Messages = chatOpening(c, slices.Concat(c.shared, []string{c.own()}))
	for _, s := range c.steps {
		params.Messages = append(params.Messages, param.Override[openai.ChatCompletionMessageParamUnion](s.echo[0]))
		for _, call := range s.calls {
			params.Messages = append(params.Messages, openai.ToolMessage(call.result, call.id))
		}
	}
	return params, nil
}

// chatOpening is one user message, as many chat templates insist that speakers alternate.
func chatOpening(c *conversation, blocks []string) []openai.ChatCompletionMessageParamUnion {
	return []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(c.brief.System), openai.UserMessage(strings.Join(blocks, "\n\n"))}
}

// closeChat asks for the reply with no tools, held to its schema: local servers
// ignore a forced tool choice, but do enforce a format. They do not show the
// format to the model, so the message repeats it.
func closeChat(params *openai.ChatCompletionNewParams, c *conversation) error {
	schema, err := json.Marshal(&jsonschema.Schema{
		Type: "object", Required: []string{c.brief.Reply},
		Properties: map[string]*jsonschema.Schema{c.brief.Reply: c.brief.ReplySchema()},
	})
	params.Messages = chatOpening(c, slices.Concat(c.shared, c.results(), []string{
		c.brief.Own, "There are no tools now. Answer with one JSON object of this schema, and nothing else:\n" + string(schema),
	}))
	params.ResponseFormat.OfJSONSchema = &openai.ResponseFormatJSONSchemaParam{
		JSONSchema: openai.ResponseFormatJSONSchemaJSONSchemaParam{Name: replyTool, Schema: json.RawMessage(schema)},
	}
	return err
}
