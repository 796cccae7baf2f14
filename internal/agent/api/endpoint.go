package api

import (
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"strings"
)

const (
	maxResponse  = 64 << 20 // a stream takes some 200 bytes for each token
	maxErrorBody = 64 << 10
)

// endpoint is a server, and the HTTP client that the SDKs reach it through, so
// that every provider's errors arrive in one form.
type endpoint struct {
	name string // such as "openai:gpt-5.6-sol"
	url  string
	key  string

	// What the user can change, for messages.
	keySetting, urlSetting string
	modelAdvice            string
	windowAdvice           string
}

// env reads a variable without the line end that a file leaves on it. The SDKs
// read the same variables, and fail on one, so it is trimmed for them too.
func env(name string) string {
	value := strings.TrimSpace(os.Getenv(name))
	if value != os.Getenv(name) {
		_ = os.Setenv(name, value) // a name that can be read can be set
	}
	return value
}

// withoutVersion is an address without the /v1 that some tools want in it.
func withoutVersion(address string) string {
	return strings.TrimSuffix(strings.TrimRight(address, "/"), "/v1")
}

// requireKey is check for a provider that takes no request without a key.
func (e *endpoint) requireKey() error {
	if e.key == "" {
		return fmt.Errorf("there is no key; set %s", e.keySetting)
	}
	return e.check()
}

// check says why no request could be sent.
func (e *endpoint) check() error {
	parsed, err := url.Parse(e.url)
	switch {
	case strings.ContainsFunc(e.key, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\'' }):
		return fmt.Errorf("%s holds a space, a quote or another character that no key has; copy the key again", e.keySetting)
	case err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return fmt.Errorf("%s is not an address; begin it with https:// or http://", e.urlSetting)
	}
	return nil
}

// client follows no redirect, which would take the key and the code elsewhere.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Do sends a request for a stream.
func (e *endpoint) Do(request *http.Request) (*http.Response, error) {
	response, err := do(request)
	if err != nil {
		return nil, err
	}
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	if kind != "text/html" && kind != "application/json" {
		return response, nil
	}
	defer response.Body.Close()
	if refused := readServerError(response); kind == "application/json" && refused.message != "" {
		return nil, refused
	}
	return nil, fmt.Errorf("%w but with %s", errNoStream, kind)
}

func do(request *http.Request) (*http.Response, error) {
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		return nil, readServerError(response)
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxResponse)
	return response, nil
}

func readServerError(response *http.Response) *serverError {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody))
	refused := parseServerError(body)
	refused.header = response.Header
	if response.StatusCode != http.StatusOK {
		refused.status = response.StatusCode
	}
	return refused
}

// host is the part of the address that is safe to show.
func (e *endpoint) host() string {
	parsed, err := url.Parse(e.url)
	if err != nil || parsed.Host == "" {
		return "an invalid address"
	}
	return parsed.Host
}
