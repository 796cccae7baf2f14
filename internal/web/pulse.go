package web

import (
	"net/http"
	"time"

	"ralplan/internal/agent"
	"ralplan/internal/approval"
	"ralplan/internal/comments"
	"ralplan/internal/consensus"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/text"
)

// pulse is all that changes by itself. It is cheap, since the page asks every second.
type pulse struct {
	Digest    string             `json:"digest"`
	Status    plan.Status        `json:"status"`
	MayDecide bool               `json:"may_decide"`
	Comments  []comments.Comment `json:"comments"`
	Run       *liveRun           `json:"run"`
}

// liveRun is the latest run of the plan.
type liveRun struct {
	ID     string          `json:"id"`
	Status planning.Status `json:"status"`
	Ended  bool            `json:"ended"`
	Reason string          `json:"reason"`
	// Plan is where the run saved its plan, which may be another file than the page's.
	Plan      string         `json:"plan"`
	Turns     int            `json:"turns"`
	Round     int            `json:"round"`
	MaxRounds int            `json:"max_rounds"`
	Role      consensus.Role `json:"role"`
	Activity  string         `json:"activity"`
	Began     time.Time      `json:"began"`
	Usage     agent.Usage    `json:"usage"`
}

func (s *Server) pulse(r *http.Request, _ nothing) (pulse, error) {
	sub, err := s.subject()
	if err != nil {
		return pulse{}, err
	}
	p := pulse{MayDecide: s.keys.rightOf(r) == decide, Comments: []comments.Comment{}}
	if sub.run != nil {
		if p.Run, err = s.live(sub.run.ID); err != nil {
			return p, err
		}
	}
	if sub.path == "" {
		return p, nil
	}
	content, err := text.ReadFile(sub.path)
	if err != nil {
		return p, err
	}
	ledger, err := approval.OpenRoot(s.options.Repo.Root())
	if err != nil {
		return p, err
	}
	p.Digest, p.Status = plan.Digest(content), ledger.Status(sub.path, content)
	box, err := comments.Open(s.options.Repo.Root(), sub.path)
	if err == nil {
		p.Comments, err = box.All()
	}
	return p, err
}

func (s *Server) live(id string) (*liveRun, error) {
	report, err := planning.Describe(s.options.Repo, id)
	if err != nil {
		return nil, err
	}
	run := report.Source
	turn, _ := run.State.Next()
	live := &liveRun{
		ID: id, Status: report.Status, Ended: run.End != nil, Reason: text.Printable(report.Reason), Plan: report.Plan,
		Turns: len(report.Turns), Round: report.Rounds, MaxRounds: report.MaxRounds, Role: turn.Role,
		Began: run.Began, Usage: report.Usage.Usage,
	}
	if len(run.Turns) == turn.Number {
		if lookups := run.Turns[turn.Number-1].Lookups; len(lookups) > 0 {
			live.Activity = text.Printable(lookups[len(lookups)-1].String())
		}
	}
	return live, nil
}
