package hook

import (
	"strings"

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
	return r.Awaited != "" && run.Began.After(r.Asked) &&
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

// followResumed follows a resumed run, if the conversation has none or the person named it.
func (c *conversation) followResumed(id string) {
	if id == "" {
		if unfinished, _ := store.Open(c.root()).Unfinished(); len(unfinished) == 1 {
			id = unfinished[0]
		}
	}
	if c.Run == "" || strings.Contains(c.Typed, id) {
		c.follow(id)
	}
}
