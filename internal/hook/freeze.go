package hook

import (
	"fmt"
	"os"
	"time"

	"ralplan/internal/approval"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
	"ralplan/internal/store"
	"ralplan/internal/text"
)

// patience is how long a freeze with no run holds. It ends only at a prompt of
// the person's, so that an agent cannot wait it out.
const patience = time.Hour

// freeze begins or renews the freeze, for a request whose run is yet to start.
func (c *conversation) freeze(request string) {
	now := time.Now()
	if !c.frozen() {
		c.record = record{Since: now}
	}
	if c.Run == "" && (c.Root == "" || c.kind == prompted) {
		c.Root = repo.FindRoot(c.dir)
	}
	c.Awaited, c.Asked = text.Line(repo.Redact(request)), now
}

// frozen works the freeze out from the journal and the ledger, so that it ends
// wherever the person decided: here, in a terminal or on the review page. A lost
// plan or journal is no decision: git stash -u and git clean lose them too.
func (c *conversation) frozen() bool {
	if c.Since.IsZero() {
		return false
	}
	run := c.run()
	switch {
	case run == nil:
	case run.End != nil && run.End.Cancelled && run.Updated.After(c.Since): // an old run's end is no decision
		c.record = record{}
	case c.decided(run):
		c.thaw(c.planOf(run))
	}
	return !c.Since.IsZero()
}

// decided reports whether a person has approved or rejected what the run wrote.
func (c *conversation) decided(run *store.Run) bool {
	ledger, err := approval.OpenRoot(c.Root)
	if err != nil || run.Plan == "" {
		return false
	}
	at, ok := ledger.DecidedAt(run.Plan)
	return ok && at.After(c.Since) && at.After(run.Began) && (run.End == nil || at.After(run.Updated))
}

// thaw ends the freeze after a decision on the plan at path.
func (c *conversation) thaw(path string) {
	root := c.root()
	c.record = record{}
	if status(root, path) == plan.Approved {
		c.record = record{Root: root, Approved: path}
	}
}

func status(root, path string) plan.Status {
	ledger, err := approval.OpenRoot(root)
	content, unreadable := text.ReadFile(path)
	if err != nil || unreadable != nil {
		return ""
	}
	return ledger.Status(path, content)
}

func (c *conversation) root() string {
	if c.Since.IsZero() || c.Root == "" {
		return repo.FindRoot(c.dir)
	}
	return c.Root
}

func (c *conversation) planOf(run *store.Run) string {
	if run == nil || run.Plan == "" {
		return ""
	}
	return store.Open(c.Root).Path(run.Plan)
}

// standing tells the model of the freeze, or that this event has found it ended.
func (c *conversation) standing() string {
	switch {
	case c.saved.Since.IsZero():
		return ""
	case c.frozen():
		return c.reminder()
	case c.Approved != "":
		return c.approvalNote(c.Approved)
	}
	return "ralplan: planning has ended with no approval, and this conversation is no longer frozen."
}

// reminder tells the model what a compaction may have taken from it.
func (c *conversation) reminder() string {
	const rule = "ralplan: this conversation is planning, and changes nothing until the user types approve, reject or cancel. "
	run := c.run()
	_, lost := os.Stat(c.planOf(run))
	switch {
	case c.Run == "":
		return rule + "No run has started; start one with ralplan's plan tool."
	case run == nil || run.End != nil && lost != nil:
		return rule + "Its run or its plan is gone. Tell the user, who can type cancel or have you plan again."
	case run.End == nil:
		return rule + fmt.Sprintf("Run %s is unfinished; to go on, call ralplan's resume tool with it.", run.ID)
	default:
		return rule + fmt.Sprintf("The plan is %s; to change it, call ralplan's plan tool with revise.", run.Plan)
	}
}
