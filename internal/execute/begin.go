package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ralplan/internal/approval"
	"ralplan/internal/plan"
	"ralplan/internal/worktree"
)

// begin finds out what earlier runs have done, and makes the branch if there is none.
func (e *Execution) begin(ctx context.Context) (err error) {
	if e.clone, err = worktree.Open(ctx, e.repo.Root()); err != nil {
		return err
	}
	var records []record
	if e.progress, records, err = e.folder.load(); err != nil {
		return err
	}
	head, err := e.clone.Head(ctx)
	if err != nil {
		return err
	}
	var tip string
	if e.progress.Branch != "" {
		e.branch = e.clone.Branch(e.progress.Branch)
		if tip, err = e.branch.Tip(ctx); err != nil {
			return err
		}
	}
	// Without the branch, the finished tasks are those that were merged.
	if err := e.recall(ctx, records, cmp.Or(tip, head), tip != ""); err != nil {
		return err
	}
	switch {
	case tip != "" && tip != head && (tip == e.progress.Start || e.clone.MergeBase(ctx, tip, head) == tip):
		// A branch with nothing of its own follows HEAD, where the user may have mended what stopped it.
		err = e.start(ctx, tip, head)
	case tip == "" || tip != e.progress.Start && !slices.ContainsFunc(e.tasks, (*task).begun):
		// A plan that shares no task with the branch is another plan, whatever its name.
		err = e.start(ctx, "", head)
	default:
		e.followRebase(ctx, tip)
		err = e.admitBranch(ctx)
	}
	if err != nil || e.merged() {
		return err
	}
	if e.clone.Anonymous {
		e.warn("git has no user.name and user.email for you, so the commits carry ralplan's name.")
	}
	e.branch.Unlock()
	if e.Here {
		return e.enterCheckout(ctx)
	}
	return e.sweep()
}

// recall gives each task its record, and asks the history up to tip which are finished.
func (e *Execution) recall(ctx context.Context, records []record, tip string, branchExists bool) error {
	commits, err := e.clone.Trailers(ctx, approval.TaskTrailer, cmp.Or(e.progress.Origin, tip), tip)
	if err != nil {
		return err
	}
	// Deleting the branch is how a user starts over, unless they have merged it.
	goesOn := branchExists
	if !goesOn && len(commits) > 0 {
		merged, err := e.clone.Trailers(ctx, approval.TaskTrailer, e.progress.Start, tip)
		if err != nil {
			return err
		}
		goesOn = slices.ContainsFunc(records, func(r record) bool {
			return slices.ContainsFunc(r.Landings, func(l landed) bool { return merged[l.Mark] != "" })
		})
	}
	for i := range records {
		r := &records[i]
		for j := range r.Landings {
			r.Landings[j].commit = commits[r.Landings[j].Mark]
		}
		r.Landings = slices.DeleteFunc(r.Landings, func(l landed) bool { return l.commit == "" })
		if r.finished() || !goesOn || r.InCheckout && !branchExists {
			r.Tree, r.Carried, r.InCheckout, r.Conflicts, r.Worked = nil, "", false, nil, false
		}
		if !r.finished() && !r.unfinished() {
			r.effort = effort{}
		}
	}
	matched, dropped := match(e.plan.Draft.Tasks, records)
	for i, planned := range e.plan.Draft.Tasks {
		t := &task{Execution: e, planned: planned, record: matched[i], status: Waiting}
		if t.finished() {
			t.status, t.kept = Done, true
			t.announce()
		}
		e.tasks = append(e.tasks, t)
	}
	for _, r := range dropped {
		if len(r.Landings) > 0 {
			e.warn(fmt.Sprintf("The plan no longer has the task %q, but its commit %.7s stays on %s.", r.Title, r.Landings[0].commit, e.progress.Branch))
		}
		if r.Tree != nil && r.Tree.Exists() {
			e.warn(fmt.Sprintf("The plan no longer has the task %q; its unfinished work stays in %s.", r.Title, r.Tree.Dir))
			e.orphans = append(e.orphans, r.Tree.Dir)
		}
	}
	return nil
}

func (r *record) finished() bool {
	return len(r.Landings) > 0 && r.Landings[len(r.Landings)-1].Spec == r.Spec
}

func (r *record) unfinished() bool { return r.Tree != nil || r.Carried != "" || r.InCheckout }

func (r *record) begun() bool { return len(r.Landings) > 0 || r.unfinished() }

// followRebase keeps others' commits out of the branch's diff.
func (e *Execution) followRebase(ctx context.Context, tip string) {
	if fork := e.clone.MergeBase(ctx, "refs/heads/"+e.progress.From, tip); fork != "" && fork != tip {
		e.progress.Start = fork
	}
}

// merged reports that the user has merged all the tasks and moved on.
func (e *Execution) merged() bool { return e.branch.Name == "" }

// start makes the branch at head, or moves it there from tip.
func (e *Execution) start(ctx context.Context, tip, head string) (err error) {
	if !slices.ContainsFunc(e.tasks, func(t *task) bool { return !t.kept }) {
		e.branch = worktree.Branch{}
		return nil
	}
	if operation := e.clone.Underway(); operation != "" && operation != worktree.Merge {
		return refuse("a %s is in progress, so HEAD is no commit to build on; finish or abort it, and run this again", operation)
	}
	if tip == "" {
		if e.branch, err = e.clone.FreeBranch(ctx, "ralplan", plan.Slug(strings.TrimSuffix(filepath.Base(e.path), ".md"))); err != nil {
			return err
		}
	}
	if err := e.admitCheckout(ctx); err != nil {
		return err
	}
	if err := e.admitBranch(ctx); err != nil {
		return err
	}
	e.progress = progress{Branch: e.branch.Name, Start: head, Origin: cmp.Or(e.progress.Origin, head), From: e.clone.Current(ctx)}
	// A killed run must know its branch again: a new one is saved first, an old one moved first.
	e.branch.Unlock()
	if tip != "" {
		if err := e.branch.Move(ctx, tip, head); err != nil {
			return err
		}
		return e.save()
	}
	for _, t := range e.tasks {
		err = errors.Join(err, t.save())
	}
	if err = errors.Join(err, e.save()); err != nil {
		return err
	}
	return e.branch.Move(ctx, "", head)
}

// admitBranch refuses to move the branch under a checkout, or to lose sight of unfinished work.
func (e *Execution) admitBranch(ctx context.Context) error {
	for _, t := range e.tasks {
		if t.unfinished() && t.InCheckout != e.Here {
			return refuse("task %d was begun %s --here and is unfinished; go on in the same way, or start over by deleting the branch %s",
				t.ID, map[bool]string{true: "with", false: "without"}[t.InCheckout], e.branch.Name)
		}
	}
	switch operation := e.clone.Underway(); {
	case e.Here && operation != "":
		return refuse("--here needs a clean checkout, and a %s is in progress; finish or abort it, and run this again", operation)
	case e.Here && e.progress.Checkout != nil && e.branch.IsCurrent(ctx):
		return nil
	case e.Here:
		uncommitted, err := e.clone.Uncommitted(ctx)
		if err := cmp.Or(err, e.admitHere(uncommitted)); err != nil || e.branch.IsCurrent(ctx) {
			return err
		}
		return e.branchIsFree(ctx)
	case slices.ContainsFunc(e.tasks, func(t *task) bool { return !t.kept }):
		// A half-made work tree of a killed run would trip git.
		if err := e.sweep(); err != nil {
			return err
		}
		return e.branchIsFree(ctx)
	}
	return nil
}

func (e *Execution) branchIsFree(ctx context.Context) error {
	dir, err := e.branch.CheckedOutIn(ctx)
	if err == nil && dir != "" {
		return refuse("the branch %s is checked out in %s, so it cannot take more commits; switch that checkout to another branch, and run this again", e.branch.Name, dir)
	}
	if e.branch.IsBeingRebased() {
		return refuse("the branch %s is being rebased, so it cannot take more commits; finish or abort the rebase, and run this again", e.branch.Name)
	}
	return err
}

// sweep removes the work trees that hold no unfinished work.
func (e *Execution) sweep() (err error) {
	entries, _ := os.ReadDir(e.folder.trees())
	for _, entry := range entries {
		dir := filepath.Join(e.folder.trees(), entry.Name())
		if !slices.Contains(e.orphans, dir) && !slices.ContainsFunc(e.tasks, func(t *task) bool { return t.Tree != nil && t.Tree.Dir == dir }) {
			err = errors.Join(err, e.clone.Remove(dir))
		}
	}
	return err
}
