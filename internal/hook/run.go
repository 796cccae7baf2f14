package hook

import (
	"strings"
	"time"

	"ralplan/internal/consensus"
	"ralplan/internal/guide"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
	"ralplan/internal/store"
	"ralplan/internal/text"
)

// run returns the conversation's run, or nil.
func (c *conversation) run() *store.Run {
	if run := c.awaitedRun(); run != nil {
		c.Run, c.Awaited = run.ID, ""
		return run
	}
	if c.Run == "" {
		return nil
	}
	run, _ := store.Open(c.Root).Load(c.Run)
	return run
}

// awaitedRun finds a run that no tool's result has named, because the call was
// interrupted or moved to the background, or the run was started in a shell. It
// is the first since the request that has its words and is no other conversation's.
func (c *conversation) awaitedRun() (first *store.Run) {
	if c.Awaited == "" {
		return nil
	}
	runs := store.Open(c.Root)
	ids, _ := runs.Runs()
	for _, id := range ids {
		run, err := runs.Load(id)
		if err != nil {
			continue
		}
		if run.Updated.Before(c.Asked) {
			break
		}
		if c.awaits(run) && (first == nil || run.Began.Before(first.Began)) && !c.isAnothers(run) {
			first = run
		}
	}
	return first
}

func (r record) awaits(run *store.Run) bool {
	terms := run.State.Terms
	return r.Awaited != "" && terms.Job == consensus.Planning && run.Began.After(r.Asked) &&
		(strings.Contains(r.Awaited, text.Line(terms.Task)) || strings.HasPrefix(text.Line(terms.Feedback), r.Awaited))
}

// isAnothers reports whether another conversation follows a run, or asked for it more lately.
func (c *conversation) isAnothers(run *store.Run) bool {
	for file, other := range records() {
		if file != c.file && other.Root == c.Root && (other.Run == run.ID || other.awaits(run) && other.Asked.After(c.Asked)) {
			return true
		}
	}
	return false
}

// follow makes a run the one whose fate ends the freeze.
func (c *conversation) follow(id string) {
	if id == "" || c.Since.IsZero() {
		return
	}
	for _, root := range []string{c.Root, repo.FindRoot(c.dir)} {
		if store.Open(root).Has(id) {
			c.Root, c.Run, c.Awaited = root, id, ""
			return
		}
	}
}

// followResumed follows a resumed run whose plan is yet to be decided, and freezes for it.
// A conversation that has a run changes it only for one that the person named.
func (c *conversation) followResumed(name, typed string) {
	frozen, root := c.frozen(), c.root()
	id, err := guide.Meant(store.Open(root), name)
	if err != nil || frozen && c.Run != "" && !strings.Contains(typed, id) || !undecided(root, id) {
		return
	}
	if !frozen {
		c.record = record{Since: time.Now()}
	}
	c.Root, c.Run, c.Awaited = root, id, ""
}

func undecided(root, id string) bool {
	runs := store.Open(root)
	run, err := runs.Load(id)
	return err == nil && run.State.Terms.Job == consensus.Planning && (run.End == nil || status(root, runs.Path(run.Plan)) == plan.Pending)
}
