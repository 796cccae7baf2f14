// Package web serves the review page. The server keeps no copy of anything:
// every answer is read afresh from the plan file, the journals and the ledger.
package web

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"ralplan/internal/check"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/repo"
	"ralplan/internal/store"
)

//go:embed page
var page embed.FS

// maxBody bounds a request, the largest of which is one comment.
const maxBody = 256 << 10

// Options say what a Server shows, and how it acts.
type Options struct {
	Repo *repo.Repo
	// Plan is the absolute path of a plan. Run is followed until it has written one.
	Plan, Run string
	// Port is chosen by the system if it is zero.
	Port  int
	Check check.Options
	// Next returns the commands that carry out an approved plan.
	Next func(path string) []string
	// Driver returns a new driver for a revision.
	Driver func() (*planning.Driver, error)
	// Revised hears how a revision ended, and Decided of each yes and no.
	Revised func(report planning.Report, err error)
	Decided func(path string, status plan.Status)
}

// Server is the review page of one plan.
type Server struct {
	options  Options
	runs     store.Store
	listener net.Listener
	keys     *keys

	following sync.Mutex // guards options.Plan and options.Run
	acting    sync.Mutex // one change at a time
	revisions sync.WaitGroup
}

// Listen opens a port on the loopback interface.
func Listen(o Options) (*Server, error) {
	listener, err := net.Listen("tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(o.Port)))
	if err != nil {
		return nil, fmt.Errorf("cannot serve the page: %w; choose another --port, or read the plan with ralplan show", err)
	}
	return &Server{options: o, runs: store.Open(o.Repo.Root()), listener: listener, keys: newKeys()}, nil
}

// Serve answers until ctx ends, which also interrupts a revision under way.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: s.guard(s.routes(ctx)), ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = server.Shutdown(grace) // a browser's spare connections are not worth waiting for
	s.acting.Lock()
	defer s.acting.Unlock()
	s.revisions.Wait()
	return nil
}

func (s *Server) routes(lifetime context.Context) http.Handler {
	files, _ := fs.Sub(page, "page")
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.Handle("POST /api/redeem", endpoint(s.redeem))
	mux.Handle("POST /api/pulse", s.needs(review, endpoint(s.pulse)))
	mux.Handle("POST /api/plan", s.needs(review, endpoint(s.view)))
	mux.Handle("POST /api/changes", s.needs(review, endpoint(s.changes)))
	mux.Handle("POST /api/code", s.needs(review, endpoint(s.code)))
	mux.Handle("POST /api/comment", s.needs(review, endpoint(s.comment)))
	mux.Handle("POST /api/revise", s.needs(review, endpoint(func(*http.Request, nothing) (nothing, error) { return nothing{}, s.revise(lifetime) })))
	mux.Handle("POST /api/cancel", s.needs(review, endpoint(s.cancel)))
	mux.Handle("POST /api/approve", s.needs(decide, endpoint(s.approve)))
	mux.Handle("POST /api/reject", s.needs(decide, endpoint(s.reject)))
	return mux
}

// nothing is the body of a request or of an answer that has none.
type nothing struct{}

// endpoint serves a function as JSON. Every call is a POST, because only then
// does a browser always name the origin.
func endpoint[In, Out any](answer func(*http.Request, In) (Out, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var in In
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody)).Decode(&in); err != nil {
			refuse(w, http.StatusBadRequest, fmt.Errorf("cannot read the request: %w", err))
			return
		}
		out, err := answer(r, in)
		switch {
		case errors.Is(err, errNoKey) || errors.Is(err, errTicketUsed):
			refuse(w, http.StatusUnauthorized, err)
		case err != nil:
			refuse(w, http.StatusConflict, err)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(out)
		}
	})
}

func refuse(w http.ResponseWriter, status int, err error) { http.Error(w, err.Error(), status) }

// repoNow opens the repository again, since a Repo keeps its list of files for life.
func (s *Server) repoNow() (*repo.Repo, error) { return repo.Open(s.options.Repo.Root()) }
