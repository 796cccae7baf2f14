package planning

import (
	"fmt"

	"ralplan/internal/agent"
	"ralplan/internal/approval"
	"ralplan/internal/consensus"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
	"ralplan/internal/store"
	"ralplan/internal/text"
)

// Status is where a run stands. One that has ended with a plan has the plan's status.
type Status string

// The statuses of a run, besides those of a plan.
const (
	Running     Status = "running"
	Waiting     Status = "waiting" // for the host, or for the user
	Paused      Status = "paused"
	Interrupted Status = "interrupted"
	Cancelled   Status = "cancelled"
	Done        Status = "done" // a review or a question
)

// Resumable reports whether the run has stopped short.
func (s Status) Resumable() bool { return s == Waiting || s == Paused || s == Interrupted }

// Report is a run as every face shows it.
type Report struct {
	Run    string          `json:"run"`
	Job    consensus.Job   `json:"job"`
	Task   string          `json:"task"`
	Status Status          `json:"status"`
	Phase  consensus.Phase `json:"phase"`
	// Reason is why the run paused, or ended without consensus.
	Reason string `json:"reason,omitempty"`
	// Plan is the plan's path, relative to the repository.
	Plan        string          `json:"plan"`
	Consensus   bool            `json:"consensus"`
	Rounds      int             `json:"rounds"`
	MaxRounds   int             `json:"max_rounds"`
	Mode        plan.Mode       `json:"mode"`
	ModeReasons []string        `json:"mode_reasons,omitempty"`
	Turns       []TurnReport    `json:"turns"`
	Findings    []FindingReport `json:"findings"`
	Usage       UsageReport     `json:"usage"`
	Turn        *OpenTurn       `json:"turn,omitempty"`

	// Source is the journal that the report was made from.
	Source *store.Run `json:"-"`
}

// TurnReport is a turn that has been answered.
type TurnReport struct {
	Role    consensus.Role `json:"role"`
	Round   int            `json:"round"`
	Backend string         `json:"backend"`
	Usage   agent.Usage    `json:"usage"`
}

// FindingReport is a finding and its fate.
type FindingReport struct {
	ID string `json:"id"`
	consensus.Raised
	Round   int    `json:"round"`
	Open    bool   `json:"open"`
	Outcome string `json:"outcome"`
}

// UsageReport is what a run has taken, failed attempts included.
type UsageReport struct {
	agent.Usage
	ByRole map[consensus.Role]agent.Usage `json:"by_role"`
}

// Describe reports on a run as it stands, whoever is driving it.
func Describe(r *repo.Repo, id string) (Report, error) {
	run, busy, err := load(store.Open(r.Root()), id)
	if err != nil {
		return Report{}, err
	}
	return newReport(r, run, busy), nil
}

// load looks at the lock first, so that a run that ends meanwhile is not called interrupted.
func load(runs store.Store, id string) (*store.Run, bool, error) {
	busy := runs.Busy(id)
	run, err := runs.Load(id)
	return run, busy, err
}

func newReport(r *repo.Repo, run *store.Run, busy bool) Report {
	state := run.State
	report := Report{
		Run: run.ID, Job: state.Terms.Job, Task: state.Terms.Task, Status: statusOf(r, run, busy), Phase: state.Phase,
		Reason: reasonOf(run), Plan: run.Plan, Consensus: state.Ending == consensus.Agreed,
		Rounds: state.Round, MaxRounds: state.Terms.MaxRounds, Turns: []TurnReport{}, Findings: []FindingReport{},
		Usage:  UsageReport{run.Usage(), map[consensus.Role]agent.Usage{}},
		Source: run,
	}
	report.Mode, report.ModeReasons = state.Mode()
	for _, turn := range run.Answered() {
		backend := turn.Player.Spec
		if turn.Role == consensus.User {
			backend = string(consensus.User)
		}
		report.Turns = append(report.Turns, TurnReport{turn.Role, turn.Round, backend, turn.Usage})
	}
	for _, turn := range run.Turns {
		if turn.Usage.Tokens() > 0 {
			report.Usage.ByRole[turn.Role] = report.Usage.ByRole[turn.Role].Add(turn.Usage)
		}
	}
	findings := state.Findings
	if offer, ok := state.Best(); ok && state.Phase == consensus.Done {
		findings = offer.Findings
	}
	for _, f := range findings {
		report.Findings = append(report.Findings, FindingReport{f.ID, f.Raised, f.Round, f.Blocking(), f.Fate()})
	}
	return report
}

func statusOf(r *repo.Repo, run *store.Run, busy bool) Status {
	switch {
	case run.End != nil && run.End.Cancelled:
		return Cancelled
	case run.End != nil && run.Plan == "":
		return Done
	case run.End != nil:
		return Status(planStatus(r, run.Plan))
	case waitsForHost(run) && (!busy || Hosted(run.Casting)):
		return Waiting
	case busy:
		return Running
	case run.Pause != "":
		return Paused
	}
	return Interrupted
}

func planStatus(r *repo.Repo, name string) plan.Status {
	path := store.Open(r.Root()).Path(name)
	content, err := text.ReadFile(path)
	if err != nil {
		return "plan missing"
	}
	ledger, err := approval.Open(r)
	if err != nil {
		return plan.Pending
	}
	return ledger.Status(path, content)
}

func reasonOf(run *store.Run) string {
	state := run.State
	offer, _ := state.Best()
	switch {
	case run.Pause != "":
		return run.Pause
	case state.Terms.Job != consensus.Planning:
		return ""
	case state.Ending == consensus.Skipped:
		return "you skipped the review"
	case state.Ending == consensus.Circling:
		return fmt.Sprintf("in round %d the plan returned to an earlier version; this is the best, from round %d", state.Round, offer.Round)
	case state.Ending != consensus.OutOfRounds:
		return ""
	case offer.Reviewed():
		return fmt.Sprintf("the reviewers still objected after %s; this is the best version, from round %d", text.Count(state.Round, "round"), offer.Round)
	}
	return fmt.Sprintf("no version was fit for review in %s; this is the last draft", text.Count(state.Round, "round"))
}
