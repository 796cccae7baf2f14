package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/openai/openai-go/v3"

	"ralplan/internal/agent"
)

// Ollama returns a model of the Ollama server. A window of 0 is the server's.
func Ollama(name string, contextWindow int) agent.Agent {
	e := &endpoint{
		name: "ollama:" + name, url: ollamaURL() + "/v1", urlSetting: "OLLAMA_HOST", keySetting: "`ollama signin`",
		modelAdvice:  "run `ollama pull " + name + "`",
		windowAdvice: "raise the context length in Ollama's settings, or start it with OLLAMA_CONTEXT_LENGTH=32768 or more",
	}
	return &model{endpoint: e, protocol: ollamaAPI{newChatAPI(e, name)}, window: windowOf(contextWindow)}
}

// OllamaModels returns the models that the Ollama server holds.
func OllamaModels(ctx context.Context) ([]OllamaModel, error) {
	models, err := listOllama(ctx, "/api/tags")
	if err != nil {
		e := endpoint{url: ollamaURL()}
		return nil, fmt.Errorf("no Ollama server answers at %s; run `ollama serve`, or set OLLAMA_HOST", e.host())
	}
	return models, nil
}

// ollamaURL reads OLLAMA_HOST as Ollama does: the scheme, the host and the port are each optional.
func ollamaURL() string {
	address := strings.Trim(env("OLLAMA_HOST"), `"'`)
	bare := !strings.Contains(address, "://")
	if bare {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	host := parsed.Hostname()
	if host == "" || net.ParseIP(host).IsUnspecified() { // where the server listens, not where it is reached
		host = "127.0.0.1"
	}
	if port := parsed.Port(); port != "" || bare {
		parsed.Host = net.JoinHostPort(host, cmp.Or(port, "11434"))
	}
	return withoutVersion(parsed.String())
}

// ollamaAPI is Chat Completions for a server that drops, without a word, the
// start of a prompt or a reply that outgrows the window.
type ollamaAPI struct{ *chatAPI }

func (a ollamaAPI) send(ctx context.Context, c *conversation) (step, error) {
	params, err := a.params(c)
	if err != nil {
		return step{}, err
	}
	if c.window.stated > 0 {
		params.MaxTokens = openai.Int(int64(max(c.window.usable-c.tokens(), c.window.usable/4)))
	}
	s, err := a.stream(ctx, params)
	if wasCut(s.promptTokens(), c.tokens(), c.window.stated) {
		return s, errOverflow
	}
	return s, err
}

// wasCut catches a prompt whose size was underestimated. Ollama cuts it to the
// whole window or, in later versions, to a few tokens over half of it.
func wasCut(counted, estimated, window int) bool {
	half := counted - window/2
	return window > 0 && (counted >= window-1 || half >= 0 && half <= 4 && estimated*3 > window)
}

// window is known only for a loaded model, and a request with no prompt loads one.
// It is 0 for a cloud model, and behind a proxy that passes only /v1.
func (a ollamaAPI) window(ctx context.Context) (int, error) {
	tokens, err := a.loadedWindow(ctx)
	if _, answered := errors.AsType[*serverError](err); answered || errors.Is(err, errNoList) {
		return 0, nil
	}
	if err != nil || tokens > 0 {
		return tokens, err
	}
	body, err := json.Marshal(map[string]string{"model": a.model})
	if err != nil {
		return 0, err
	}
	if err := askOllama(ctx, http.MethodPost, "/api/generate", body, &struct{}{}); err != nil {
		return 0, err
	}
	return a.loadedWindow(ctx)
}

func (a ollamaAPI) loadedWindow(ctx context.Context) (int, error) {
	models, err := listOllama(ctx, "/api/ps")
	for _, m := range models {
		if m.Is(a.model) {
			return m.Window, nil
		}
	}
	return 0, err
}

var errNoList = errors.New("the server does not answer as Ollama does")

// OllamaModel is a model as Ollama lists it.
type OllamaModel struct {
	Name   string `json:"name"`
	Window int    `json:"context_length"`
}

// Is reports whether name means this model. A name without a tag means the latest.
func (m OllamaModel) Is(name string) bool {
	return strings.EqualFold(m.Name, name) || strings.EqualFold(m.Name, name+":latest")
}

func listOllama(ctx context.Context, path string) ([]OllamaModel, error) {
	var list struct{ Models []OllamaModel }
	err := askOllama(ctx, http.MethodGet, path, nil, &list)
	if err == nil && list.Models == nil {
		err = errNoList
	}
	return list.Models, err
}

func askOllama[T any](ctx context.Context, method, path string, body []byte, answer *T) error {
	request, err := http.NewRequestWithContext(ctx, method, ollamaURL()+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if json.NewDecoder(response.Body).Decode(answer) != nil {
		return errNoList
	}
	return nil
}
