// Package approval records who said yes to what. A decision is kept in the
// user's own state folder, and holds for one text of one plan in one checkout.
package approval

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"ralplan/internal/atomicfile"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
	"ralplan/internal/statedir"
	"ralplan/internal/text"
)

// ErrChanged means that the approver was shown another text than the file holds.
var ErrChanged = errors.New("the plan has changed since it was shown; read it again before you approve")

// Ledger holds the decisions of one checkout. The paths that its methods take
// are absolute, or relative to the checkout's root.
type Ledger struct{ root, dir string }

// decision is the last thing that a person said of a plan.
type decision struct {
	Plan   string      `json:"plan"`
	Status plan.Status `json:"status"`
	Digest string      `json:"digest"`
	Clone  string      `json:"clone,omitempty"`
	At     time.Time   `json:"at"`
}

// Open returns the ledger of r. It reads and writes nothing.
func Open(r *repo.Repo) (*Ledger, error) { return OpenRoot(r.Root()) }

// OpenRoot is Open for a hook, which has only repo.FindRoot's answer.
func OpenRoot(root string) (*Ledger, error) {
	dir, err := statedir.For(root)
	if err != nil {
		return nil, err
	}
	return &Ledger{root: root, dir: filepath.Join(dir, "approvals")}, nil
}

// Approve records a yes, if the file still has the digest that was shown.
// The caller has seen to it that Dossier.Refusal is nil.
func (l *Ledger) Approve(path, shownDigest string) error {
	content, err := text.ReadFile(l.resolve(path))
	if err != nil {
		return err
	}
	if plan.Digest(content) != shownDigest {
		return ErrChanged
	}
	return l.decide(path, content, plan.Approved)
}

// Reject records a no, which also withdraws an approval.
func (l *Ledger) Reject(path string) error {
	content, err := text.ReadFile(l.resolve(path))
	if err != nil {
		return err
	}
	return l.decide(path, content, plan.Rejected)
}

// Status is where the plan with this content stands, whatever its status line says.
func (l *Ledger) Status(path, content string) plan.Status {
	if d, ok := l.last(path); ok && d.Digest == plan.Digest(content) {
		return d.Status
	}
	// Only this display is believed, since it grants nothing, and only until an edit.
	if strings.Contains(content, string(plan.Invalid)) && plan.WithStatus(content, plan.Invalid) == content && !plan.Edited(content) {
		return plan.Invalid
	}
	return plan.Pending
}

// Voided reports whether the plan was approved, and has been edited since.
func (l *Ledger) Voided(path, content string) bool {
	d, ok := l.last(path)
	return ok && d.Status == plan.Approved && d.Digest != plan.Digest(content)
}

// DecidedAt is when a person last approved or rejected the plan, in any version.
func (l *Ledger) DecidedAt(path string) (time.Time, bool) {
	d, ok := l.last(path)
	return d.At, ok
}

func (l *Ledger) decide(path, content string, status plan.Status) error {
	if _, err := plan.Parse(content); err != nil {
		return fmt.Errorf("%s: %w", l.Name(path), err)
	}
	if err := l.record(decision{Plan: l.resolve(path), Status: status, Digest: plan.Digest(content), At: time.Now()}); err != nil {
		return fmt.Errorf("cannot record the decision: %w; run this command yourself, outside any sandbox", err)
	}
	if err := display(l.resolve(path), status); err != nil {
		return fmt.Errorf("the plan is %s, but its status line still says otherwise: %w", status, err)
	}
	return nil
}

func (l *Ledger) record(d decision) (err error) {
	if d.Clone, err = markClone(l.root); err != nil {
		return err
	}
	data, err := json.Marshal(d)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return err
	}
	return atomicfile.Write(l.file(d.Plan), data)
}

// last treats a record that cannot be read as no decision, which grants nothing.
func (l *Ledger) last(path string) (decision, bool) {
	var d decision
	data, err := os.ReadFile(l.file(path))
	if err != nil || json.Unmarshal(data, &d) != nil || d.Clone != cloneMark(l.root) {
		return decision{}, false
	}
	return d, true
}

func (l *Ledger) file(path string) string {
	return filepath.Join(l.dir, statedir.Key(l.resolve(path))+".json")
}

// Name is a plan's path from the root, with slashes, or its whole path if it lies outside.
func (l *Ledger) Name(path string) string {
	if name, err := filepath.Rel(l.root, l.resolve(path)); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name)
	}
	return path
}

func (l *Ledger) resolve(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(l.root, path)
}

// display sets the status line, and keeps the file's line ends and byte-order mark.
func display(path string, status plan.Status) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	content := string(data)
	if !utf8.Valid(data) {
		if content, err = text.Decode(data); err != nil {
			return err
		}
	}
	return atomicfile.Write(path, []byte(plan.WithStatus(content, status)))
}
