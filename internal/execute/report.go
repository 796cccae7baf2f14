package execute

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ralplan/internal/agent"
	"ralplan/internal/consensus"
)

// Status is where a run or a task stands.
type Status string

// The statuses. Waiting and Blocked are only a task's; Objected and Withdrawn only a run's.
const (
	Waiting     Status = "waiting"
	Running     Status = "running"
	Done        Status = "done"
	Failed      Status = "failed"
	Blocked     Status = "blocked"   // by a dependency that failed
	Objected    Status = "objected"  // the checks pass, and the Architect has a blocking finding
	Withdrawn   Status = "withdrawn" // the plan was edited or rejected in mid-run
	Paused      Status = "paused"    // by a usage limit or an outage
	Interrupted Status = "interrupted"
	Stopped     Status = "stopped" // by an error
)

// Report is how a run ended.
type Report struct {
	Status Status `json:"status"`
	// Branch is "" if all the tasks had already been merged.
	Branch string `json:"branch"`
	// Base is the commit at which Branch began, and From the user's branch at that time.
	Base         string            `json:"base"`
	From         string            `json:"from,omitempty"`
	Tasks        []TaskReport      `json:"tasks"`
	Verification []Check           `json:"verification,omitempty"`
	Unchecked    []string          `json:"unchecked,omitempty"`
	Review       *consensus.Advice `json:"review,omitempty"`
	Warnings     []string          `json:"warnings,omitempty"`
	Usage        agent.Usage       `json:"usage"`
}

// TaskReport is how a task ended.
type TaskReport struct {
	ID       int    `json:"id"`
	Title    string `json:"title"`
	Status   Status `json:"status"`
	Attempts int    `json:"attempts"`
	// Kept means that an earlier run finished it.
	Kept    bool     `json:"kept,omitempty"`
	Commit  string   `json:"commit,omitempty"`
	Changed []string `json:"changed,omitempty"`
	// Outside are the changed files that the task does not list. Tooling are
	// those of them that can steer a check.
	Outside []string `json:"outside,omitempty"`
	Tooling []string `json:"tooling,omitempty"`
	// Untouched are the listed files that its commit does not change.
	Untouched    []string `json:"untouched,omitempty"`
	PassedBefore []string `json:"passed_before,omitempty"`
	// Unchecked are the criteria that have no command.
	Unchecked []string `json:"unchecked,omitempty"`
	// WorkerFault is how the last worker ended, if badly.
	WorkerFault string            `json:"worker_fault,omitempty"`
	Failure     *Failure          `json:"failure,omitempty"`
	Diagnosis   *consensus.Advice `json:"diagnosis,omitempty"`
	// WorkTree holds the unfinished work.
	WorkTree string `json:"work_tree,omitempty"`
}

// Check is the result of one command of the plan.
type Check struct {
	Command string   `json:"command"`
	Passed  bool     `json:"passed"`
	Failure *Failure `json:"failure,omitempty"`
}

// Failure is why work was not accepted. Its output is bounded and redacted.
type Failure struct {
	Reason  string `json:"reason"`
	Command string `json:"command,omitempty"`
	Output  string `json:"output,omitempty"`
}

// Headline is the failure without its output.
func (f Failure) Headline() string { return strings.TrimSpace(f.Reason + " " + f.Command) }

// String is the failure as a model reads it.
func (f Failure) String() string {
	if f.Output == "" {
		return f.Headline()
	}
	return f.Headline() + "\n\n" + fenced(f.Output)
}

// Doubts lists what passing checks do not prove.
func (r Report) Doubts() (doubts []string) {
	for _, t := range r.Tasks {
		if t.Status != Done {
			continue
		}
		note := func(format string, items ...string) {
			for _, item := range items {
				if item != "" {
					doubts = append(doubts, fmt.Sprintf("Task %d "+format, t.ID, item))
				}
			}
		}
		note("touched files outside its list: %s", listed(t.Outside))
		note("touched files that can change what its checks prove: %s", listed(t.Tooling))
		note("lists files that it committed no change to: %s", listed(t.Untouched))
		note("has a check that passed before the work began: %s", t.PassedBefore...)
		note("has a criterion with no command: %s", t.Unchecked...)
		note("passed its checks after a bad ending: %s", t.WorkerFault)
	}
	for _, criterion := range r.Unchecked {
		doubts = append(doubts, "Verification has a criterion with no command: "+criterion)
	}
	return doubts
}

func (e *Execution) report(status Status) Report {
	r := Report{Status: status, Branch: e.branch.Name, Base: e.progress.Start, From: e.progress.From, Warnings: e.warnings, Usage: e.usage}
	for _, t := range e.tasks {
		r.Tasks = append(r.Tasks, t.report())
	}
	if !slices.ContainsFunc(r.Tasks, func(t TaskReport) bool { return t.Status != Done }) && status != Withdrawn {
		r.Verification, r.Review = e.progress.Ending.Checks, e.progress.Ending.Review
		r.Unchecked = uncheckedOf(e.plan.Draft.Verification.Criteria)
	}
	if checkout := e.progress.Checkout; e.Here && checkout != nil {
		if left := slices.DeleteFunc(slices.Sorted(maps.Keys(checkout.Leftovers)), e.ours); len(left) > 0 {
			r.Warnings = append(slices.Clone(r.Warnings), "The plan's commands left these in the checkout, uncommitted: "+listed(left)+".")
		}
	}
	return r
}

func (t *task) report() TaskReport {
	r := TaskReport{
		ID: t.ID, Title: t.planned.Title, Status: t.status, Attempts: t.Attempts, Kept: t.kept, Changed: t.changed(),
		PassedBefore: t.PassedBefore, Unchecked: uncheckedOf(t.planned.Criteria), Diagnosis: t.Diagnosis, WorkerFault: t.Parting.Fault,
	}
	for _, path := range r.Changed {
		if !names(t.Files, path) {
			if r.Outside = append(r.Outside, path); steersChecks(path, t.plan.Draft.Commands()) {
				r.Tooling = append(r.Tooling, path)
			}
		}
	}
	if n := len(t.Landings); n > 0 {
		r.Commit = t.Landings[n-1].commit
		r.Untouched = untouched(t.Files, r.Changed)
	}
	if n := len(t.Failures); n > 0 && t.status != Done {
		r.Failure = &t.Failures[n-1]
	}
	if t.Tree != nil && t.Tree.Exists() {
		r.WorkTree = t.Tree.Dir
	}
	return r
}

// changed lists the files of all the task's commits.
func (r *record) changed() (files []string) {
	for _, l := range r.Landings {
		files = append(files, l.Changed...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}
