package web

import (
	"errors"
	"path/filepath"
	"slices"

	"ralplan/internal/comments"
	"ralplan/internal/store"
)

var errUnsaved = errors.New("the run has not saved its plan yet; wait for it to end")

// subject is what the page is about at one moment. It has a path, a run or both.
type subject struct {
	path string       // absolute
	name string       // relative to the repository
	run  *store.Run   // the latest
	runs []*store.Run // those that wrote the plan, the oldest first; a teammate has none
}

func (s *Server) subject() (subject, error) {
	s.following.Lock()
	defer s.following.Unlock()
	var sub subject
	if s.options.Run != "" {
		var err error
		if sub.run, err = s.runs.Load(s.options.Run); err != nil {
			return sub, err
		}
		if s.options.Plan == "" && sub.run.End != nil && sub.run.Plan != "" {
			s.options.Plan = s.runs.Path(sub.run.Plan)
		}
	}
	if sub.path = s.options.Plan; sub.path == "" {
		sub.runs = []*store.Run{sub.run}
		return sub, nil
	}
	name, err := filepath.Rel(s.options.Repo.Root(), sub.path)
	if err != nil {
		name = sub.path
	}
	sub.name = filepath.ToSlash(name)
	// A revision may also have been started from a terminal.
	sub.runs, err = s.runs.RunsOf(sub.name)
	slices.SortFunc(sub.runs, func(a, b *store.Run) int { return a.Began.Compare(b.Began) })
	if n := len(sub.runs); n > 0 && (sub.run == nil || sub.runs[n-1].Began.After(sub.run.Began)) {
		sub.run = sub.runs[n-1]
	}
	return sub, err
}

// saved is the subject of an action that needs a plan file, with its comments.
func (s *Server) saved() (subject, comments.Box, error) {
	sub, err := s.subject()
	if err != nil {
		return sub, comments.Box{}, err
	}
	if sub.path == "" {
		return sub, comments.Box{}, errUnsaved
	}
	box, err := comments.Open(s.options.Repo.Root(), sub.path)
	return sub, box, err
}

func (s *Server) follow(run string) {
	s.following.Lock()
	defer s.following.Unlock()
	s.options.Run = run
}
