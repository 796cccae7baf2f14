package approval_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ralplan/internal/approval"
	"ralplan/internal/git"
	"ralplan/internal/plan"
	"ralplan/internal/text"
)

const (
	name    = "plan.md"
	pending = "---\nralplan: 1\nstatus: pending approval\n---\n\n# Retry\n\nMake three attempts.\n"
)

type checkout struct {
	*approval.Ledger
	t    testing.TB
	root string
}

func open(tb testing.TB, root string) checkout {
	tb.Helper()
	ledger, err := approval.OpenRoot(root)
	must(tb, err)
	return checkout{ledger, tb, root}
}

func newCheckout(tb testing.TB, isGit bool) checkout {
	tb.Helper()
	tb.Setenv("XDG_STATE_HOME", tb.TempDir())
	tb.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	c := open(tb, tb.TempDir())
	c.write(pending)
	if isGit {
		c.init()
	}
	return c
}

func (c checkout) init() {
	c.git("init", "-q")
	c.git("add", ".")
	c.git("-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "plan")
}

func (c checkout) git(args ...string) {
	_, err := git.Run(c.t.Context(), c.root, args...)
	must(c.t, err)
}

func (c checkout) write(content string) {
	must(c.t, os.WriteFile(filepath.Join(c.root, name), []byte(content), 0o644))
}

func (c checkout) read() string {
	content, err := text.ReadFile(filepath.Join(c.root, name))
	must(c.t, err)
	return content
}

func (c checkout) approve() { must(c.t, c.Approve(name, plan.Digest(c.read()))) }

func (c checkout) want(status plan.Status, when string) {
	c.t.Helper()
	if got := c.Status(filepath.Join(c.root, name), c.read()); got != status {
		c.t.Errorf("%s: got %q, want %q", when, got, status)
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func TestADecisionHoldsForOneText(t *testing.T) {
	for _, isGit := range []bool{true, false} {
		c := newCheckout(t, isGit)
		c.write(plan.WithStatus(pending, plan.Approved))
		c.want(plan.Pending, "with only the status line changed")
		if _, decided := c.DecidedAt(name); decided {
			t.Error("decided before any decision")
		}
		c.approve()
		c.want(plan.Approved, "after approval")
		c.write(pending)
		c.want(plan.Approved, "with the status line set back")
		c.write(strings.Replace(pending, "three", "thirty", 1))
		c.want(plan.Pending, "after an edit of one word")
		if _, decided := c.DecidedAt(name); !decided || !c.Voided(name, c.read()) {
			t.Error("an edit made the ledger forget the decision")
		}
		if err := c.Approve(name, plan.Digest(pending)); !errors.Is(err, approval.ErrChanged) {
			t.Errorf("approving a text that was not shown: got %v", err)
		}
		c.approve()
		must(t, c.Reject(name))
		c.want(plan.Rejected, "after rejection")
		if !strings.Contains(c.read(), "status: rejected\n") {
			t.Errorf("the status line is stale:\n%s", c.read())
		}
	}
}

func TestLineEndsAreNoEditAndAreKept(t *testing.T) {
	c := newCheckout(t, true)
	windows := "\uFEFF" + strings.ReplaceAll(pending, "\n", "\r\n")
	c.write(windows)
	c.approve()
	if saved, _ := os.ReadFile(filepath.Join(c.root, name)); string(saved) != strings.Replace(windows, "pending approval", "approved", 1) {
		t.Errorf("more than the status line changed: %q", saved)
	}
	c.write(pending)
	c.want(plan.Approved, "with other line ends")
}

func TestAnApprovalStaysWithItsCheckout(t *testing.T) {
	c := newCheckout(t, true)
	c.approve()

	unpacked := t.TempDir()
	must(t, os.CopyFS(unpacked, os.DirFS(c.root)))
	open(t, unpacked).want(plan.Pending, "in a copy that has .git too")

	path := filepath.Join(t.TempDir(), "linked")
	c.git("worktree", "add", "-q", "--detach", path)
	linked := open(t, path)
	linked.want(plan.Pending, "in a linked work tree")
	linked.approve()
	linked.want(plan.Approved, "approved in the linked work tree")

	alias := filepath.Join(t.TempDir(), "alias")
	must(t, os.Symlink(c.root, alias))
	open(t, alias).want(plan.Approved, "through a link to the checkout")

	must(t, os.RemoveAll(filepath.Join(c.root, ".git")))
	c.init()
	c.want(plan.Pending, "in another clone at the same path")
}

func TestInvalidLastsUntilAnEdit(t *testing.T) {
	c := newCheckout(t, false)
	invalid := plan.Compose(plan.Header{Status: plan.Invalid}, "# Retry\n\nSoon.\n", plan.Record{})
	c.write(invalid)
	c.want(plan.Invalid, "as the loop left it")
	c.write(strings.Replace(invalid, "Soon", "Now", 1))
	c.want(plan.Pending, "after an edit")
}

// A hook pays this once for each plan that it asks about.
func BenchmarkStatus(b *testing.B) {
	c := newCheckout(b, true)
	c.write(pending + strings.Repeat("A line of a plan of the usual size.\n", 350))
	c.approve()
	content := c.read()
	for b.Loop() {
		open(b, c.root).Status(name, content)
	}
}
