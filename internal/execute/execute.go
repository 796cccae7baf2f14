// Package execute carries out an approved plan. It schedules the tasks, gives
// each to a worker in a work tree of its own, runs the plan's checks itself, and
// puts one commit a task on a new branch.
package execute

import (
	"context"
	"errors"
	"sync"
	"time"

	"ralplan/internal/agent"
	"ralplan/internal/approval"
	"ralplan/internal/consensus"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
	"ralplan/internal/worktree"
)

// Options say how a plan is carried out.
type Options struct {
	Worker  Worker
	Workers int
	// Here works in the user's checkout, and so with one worker.
	Here bool
	// Architect is nil to do without.
	Architect Architect
	// Env names the variables that the plan's commands may see, beyond the usual ones.
	Env                       []string
	CheckTimeout, WorkTimeout time.Duration
	Watcher                   Watcher
}

// Architect answers a question about the code in dir.
type Architect interface {
	Consult(ctx context.Context, dir, question, material string) (*consensus.Advice, agent.Usage, error)
}

// Watcher hears of a run as it happens, one call at a time.
type Watcher interface {
	// Step says that a task, the verification or the review has entered a phase.
	Step(step Step)
	// Activity says what a task's worker is doing, many times a phase.
	Activity(step Step, activity string)
}

// Step is a line of progress.
type Step struct {
	Name   string // "Task 2", "Verification" or "Review"
	Title  string
	Status Status
	Phase  string // such as "checking"
}

// RefusalError is why a plan may not run as things stand. Nothing has been changed.
type RefusalError struct{ Reason string }

func (e *RefusalError) Error() string { return e.Reason }

// Execution is an approved plan, ready to be run once.
type Execution struct {
	Options
	repo   *repo.Repo
	ledger *approval.Ledger
	path   string // of the plan, absolute
	// text is read once, so that an edit in mid-run changes no command.
	text string
	plan plan.Plan

	clone    *worktree.Clone
	branch   worktree.Branch
	folder   folder
	progress progress
	tasks    []*task
	spare    chan *worktree.Tree // of finished tasks
	orphans  []string            // work trees of tasks that the plan no longer has
	// checkoutPrepared means that Setup has run in the checkout, which all tasks share with --here.
	checkoutPrepared bool

	// landing is held from a task's last look at the branch until its commit is
	// on it, so that each commit is checked exactly as it lands.
	landing sync.Mutex
	// consulting keeps the Architect to one question at a time.
	consulting sync.Mutex

	mu       sync.Mutex // guards Watcher and what follows
	usage    agent.Usage
	warnings []string
}

// Run carries the plan out, or goes on from where an earlier run ended. Once
// work has begun there is a Report, even beside an error.
func (e *Execution) Run(ctx context.Context, options Options) (Report, error) {
	e.Options, e.spare = options, make(chan *worktree.Tree, len(e.plan.Draft.Tasks))
	if err := e.admitSetup(); err != nil {
		return Report{}, err
	}
	unlock, err := e.lock()
	if err != nil {
		return Report{}, err
	}
	defer unlock()
	if err := e.begin(ctx); err != nil {
		return Report{}, err
	}
	if e.merged() {
		return e.report(Done), nil
	}
	status, err := e.schedule(ctx)
	if status == Done {
		status, err = e.conclude(ctx)
	}
	if err != nil {
		status = statusOf(ctx, err)
	}
	err = errors.Join(err, e.end(status))
	return e.report(status), err
}

func statusOf(ctx context.Context, err error) Status {
	if ctx.Err() != nil {
		return Interrupted
	}
	if failure, ok := errors.AsType[*agent.Failure](err); ok && failure.Kind == agent.Passing {
		return Paused
	}
	return Stopped
}

// end removes all that no later run needs.
func (e *Execution) end(status Status) error {
	var errs []error
	for _, t := range e.tasks {
		// A person hears of the failure now, so the next run is their decision to try afresh.
		if t.status == Failed && status != Interrupted {
			t.GaveUp = true
			errs = append(errs, t.save())
		}
	}
	if status == Done {
		errs = append(errs, worktree.RemoveAll(e.folder.cache()))
	}
	return errors.Join(append(errs, e.sweep())...)
}

func (e *Execution) tell(step Step) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.Watcher.Step(step)
}

func (e *Execution) spend(usage agent.Usage) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.usage = e.usage.Add(usage)
}

func (e *Execution) warn(warning string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.warnings = append(e.warnings, warning)
}
