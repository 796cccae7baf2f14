package hook

import (
	"cmp"
	"path/filepath"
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
	c.Root = cmp.Or(c.rootOf(c.Run), c.Root)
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
	for _, file := range recordFiles() {
		if other := readRecord(file); file != c.file && other.Root == c.Root && (other.Run == run.ID || other.awaits(run) && other.Asked.After(c.Asked)) {
			return true
		}
	}
	return false
}

// rootOf returns the repository that holds a run, or "". It may have been moved,
// and the agent may have gone down into a submodule or a work tree.
func (c *conversation) rootOf(id string) string {
	if c.Root != "" && store.Open(c.Root).Has(id) {
		return c.Root
	}
	for dir := c.dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if store.Open(dir).Has(id) {
			return repo.FindRoot(dir)
		}
	}
	return ""
}

// follow makes a run the one whose fate ends the freeze.
func (c *conversation) follow(id string) {
	if root := c.rootOf(id); root != "" && !c.Since.IsZero() {
		c.Root, c.Run, c.Awaited = root, id, ""
	}
}

// followResumed follows a resumed run whose plan is yet to be decided, and freezes for it.
// A conversation that has a run changes it only for one that the person named.
func (c *conversation) followResumed(name, typed string) {
	frozen, root := c.frozen(), cmp.Or(c.rootOf(name), c.root())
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
