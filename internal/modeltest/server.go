// Package modeltest is a scripted model server for tests and benchmarks. It
// speaks Anthropic Messages, OpenAI Responses and Chat Completions from one
// script, and refuses the requests that the real APIs refuse.
package modeltest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

// Server listens on loopback. It needs a key only to echo it.
type Server struct {
	// URL is the base for Anthropic's clients; OpenAI's take URL + "/v1".
	URL string

	http   *httptest.Server
	closed chan struct{}

	mu        sync.Mutex
	script    Script
	cache     Cache
	exchanges []Exchange
	refused   []string
}

// Exchange is a request that reached the script, and what became of it.
type Exchange struct {
	Request
	Step  Step
	Usage Usage
}

// dialect is one protocol's wire form.
type dialect struct {
	parse  func(*Request) error
	whole  func(response) object
	stream func(response) []object
}

var dialects = map[Protocol]dialect{
	Messages:  {parseMessages, wholeMessage, streamMessage},
	Responses: {parseResponses, wholeResponse, streamResponse},
	Chat:      {parseChat, wholeChat, streamChat},
}

// Start serves script until Close.
func Start(script Script) *Server {
	s := &Server{script: script, closed: make(chan struct{})}
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	return s
}

// Close ends the server, and any request that hangs.
func (s *Server) Close() {
	close(s.closed)
	s.http.Close()
}

// Play replaces the script, as when a fault has passed.
func (s *Server) Play(script Script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = script
}

// Exchanges returns the requests so far, in order.
func (s *Server) Exchanges() []Exchange {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.exchanges)
}

// Refused returns why each invalid request was refused. These never reach the script.
func (s *Server) Refused() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.refused)
}

func (s *Server) serve(w http.ResponseWriter, raw *http.Request) {
	body, err := io.ReadAll(raw.Body)
	if err != nil {
		return
	}
	for protocol, d := range dialects {
		if raw.Method == http.MethodPost && raw.URL.Path == "/v1/"+string(protocol) {
			s.answer(w, raw, d, Request{Protocol: protocol, Header: raw.Header, Body: body})
			return
		}
	}
	switch {
	case strings.HasSuffix(raw.URL.Path, "/count_tokens"):
		writeJSON(w, http.StatusOK, object{"input_tokens": len(body) / bytesPerToken})
	case raw.Header.Get("Upgrade") != "":
		w.WriteHeader(http.StatusUpgradeRequired) // Codex then drops WebSocket at once
	default:
		http.NotFound(w, raw)
	}
}

func (s *Server) answer(w http.ResponseWriter, raw *http.Request, d dialect, r Request) {
	if err := d.parse(&r); err != nil {
		s.mu.Lock()
		s.refused = append(s.refused, err.Error())
		s.mu.Unlock()
		invalid(err.Error()).write(w)
		return
	}
	out := s.play(r)
	if e, ok := out.fault.httpError(r); ok {
		e.write(w)
		return
	}
	switch {
	case out.fault == Hang:
		select {
		case <-raw.Context().Done():
		case <-s.closed:
		}
	case r.stream:
		writeStream(w, r.Protocol, d.stream(out), out.fault == CutStream)
	case out.fault == CutStream:
		panic(http.ErrAbortHandler)
	default:
		writeJSON(w, http.StatusOK, d.whole(out))
	}
}

func (s *Server) play(r Request) response {
	s.mu.Lock()
	defer s.mu.Unlock()
	step := s.script(r)
	out := newResponse(fmt.Sprint(len(s.exchanges)+1), r, step)
	if _, failed := step.Fault.httpError(r); failed || step.Fault == Hang {
		out.usage = Usage{}
	} else {
		output := out.usage.Output
		out.usage = s.cache.Charge(r, time.Now())
		out.usage.Output = output
	}
	s.exchanges = append(s.exchanges, Exchange{r, step, out.usage})
	return out
}

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(encode(body))
}

func writeStream(w http.ResponseWriter, protocol Protocol, events []object, cut bool) {
	w.Header().Set("Content-Type", "text/event-stream")
	if cut {
		events = events[:len(events)/2]
	}
	for _, event := range events {
		if protocol != Chat {
			fmt.Fprintf(w, "event: %s\n", event["type"])
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
	if protocol == Chat && !cut {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}
