package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"ralplan/internal/approval"
	"ralplan/internal/comments"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
)

const maxID = 64

func (s *Server) comment(_ *http.Request, c comments.Comment) (nothing, error) {
	if c.ID == "" || len(c.ID) > maxID {
		return nothing{}, fmt.Errorf("a comment needs an id of 1 to %d bytes", maxID)
	}
	s.acting.Lock()
	defer s.acting.Unlock()
	_, box, err := s.saved()
	if err != nil {
		return nothing{}, err
	}
	c.Run = ""
	return nothing{}, box.Save(c)
}

// revise sends the pending comments through the loop. The run outlives the request.
func (s *Server) revise(lifetime context.Context) error {
	s.acting.Lock()
	defer s.acting.Unlock()
	sub, box, err := s.saved()
	if err != nil {
		return err
	}
	if sub.run != nil && sub.run.End == nil {
		return fmt.Errorf("run %s of this plan has not ended; let it end or cancel it, and send the comments then", sub.run.ID)
	}
	pending, err := box.Pending()
	if err != nil {
		return err
	}
	if len(pending) == 0 {
		return errors.New("there is no comment to send; write one first")
	}
	driver, err := s.options.Driver()
	if err != nil {
		return err
	}
	if driver.Repo, err = s.repoNow(); err != nil {
		return err
	}
	if sub.run != nil {
		driver.CastAs(sub.run) // a plan that a local model made must not leave the machine unasked
	}
	id, err := driver.Create(lifetime, planning.Request{Task: comments.Feedback(pending), Plan: sub.path})
	if err != nil {
		return err
	}
	s.follow(id)
	s.revisions.Go(func() { s.options.Revised(driver.Resume(lifetime, id)) })
	for _, c := range pending {
		c.Run, c.Edit = id, c.Edit+1
		err = errors.Join(err, box.Save(c))
	}
	return err
}

func (s *Server) cancel(r *http.Request, run string) (nothing, error) {
	_, err := planning.Cancel(r.Context(), s.options.Repo, run)
	return nothing{}, err
}

// approve says yes to the text with the digest that the page showed, and to no other.
func (s *Server) approve(r *http.Request, shown string) (nothing, error) {
	return s.decide(plan.Approved, func(ledger *approval.Ledger, path string) error {
		checkout, err := s.repoNow()
		if err != nil {
			return err
		}
		dossier, err := approval.Prepare(r.Context(), checkout, path, s.options.Check)
		if err != nil {
			return err
		}
		if dossier.Digest != shown {
			return approval.ErrChanged
		}
		if err := dossier.Refusal(); err != nil {
			return err
		}
		return ledger.Approve(path, shown)
	})
}

func (s *Server) reject(*http.Request, nothing) (nothing, error) {
	return s.decide(plan.Rejected, (*approval.Ledger).Reject)
}

func (s *Server) decide(status plan.Status, record func(ledger *approval.Ledger, path string) error) (nothing, error) {
	s.acting.Lock()
	defer s.acting.Unlock()
	sub, _, err := s.saved()
	if err != nil {
		return nothing{}, err
	}
	ledger, err := approval.Open(s.options.Repo)
	if err != nil {
		return nothing{}, err
	}
	if err := record(ledger, sub.path); err != nil {
		return nothing{}, err
	}
	s.options.Decided(sub.path, status)
	return nothing{}, nil
}
