package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ralplan/internal/approval"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/repo"
	"ralplan/internal/store"
	"ralplan/internal/text"
)

type verb int

const (
	approve verb = iota
	reject
	cancel
)

// spellings are the words for each verb, in the order of the constants.
var spellings = [...]string{"approve approved 승인 承認 批准 核准", "reject rejected 거절 반려 却下 拒绝 拒絕", "cancel 취소 キャンセル 取消"}

// decision is what the person typed. The path is empty if they named no plan.
type decision struct {
	verb verb
	path string
}

// decisionIn reads a decision only from a prompt that is nothing else, so that
// no quotation, notification or task ("reject duplicate orders") can be one.
func (c *conversation) decisionIn(prompt string) (decision, bool) {
	const longest = 1024
	if len(prompt) > longest {
		return decision{}, false
	}
	words := strings.Fields(strings.TrimRight(strings.TrimPrefix(prompt, "ralplan "), ".!。！"))
	words = slices.DeleteFunc(words, func(word string) bool { return word == "--yes" })
	if len(words) == 0 || len(words) > 2 {
		return decision{}, false
	}
	i := slices.IndexFunc(spellings[:], func(s string) bool { return slices.Contains(strings.Fields(s), strings.ToLower(words[0])) })
	d := decision{verb: verb(i)}
	if i < 0 || len(words) == 1 {
		return d, i >= 0
	}
	if d.verb == cancel {
		return d, words[1] == c.Run
	}
	d.path = c.findPlan(words[1])
	return d, d.path != ""
}

func (c *conversation) decide(ctx context.Context, d decision) response {
	run := c.run()
	if d.verb == cancel || d.verb == reject && !c.Since.IsZero() && cmp.Or(d.path, c.planOf(run)) == "" {
		return c.cancel(ctx, run)
	}
	path, err := c.planFor(d, run)
	var r response
	switch {
	case err != nil:
	case d.verb == reject:
		r, err = c.reject(ctx, run, path)
	default:
		r, err = c.approve(ctx, path)
	}
	if err == nil {
		return r
	}
	r = response{verdict: deny, reason: fmt.Sprintf("ralplan: %v.", err)}
	if !c.Since.IsZero() {
		r.reason += " Typing cancel ends the freeze in any case."
	}
	return r
}

// planFor finds the plan that a decision is about.
func (c *conversation) planFor(d decision, run *store.Run) (string, error) {
	runs := store.Open(c.root())
	switch {
	case run != nil && run.End == nil && d.verb == approve && (run.Plan == "" || runs.Busy(run.ID)):
		return "", errors.New("the plan is not finished; have the run go on")
	case d.path != "" || run != nil || c.Shown.Path != "":
		return cmp.Or(d.path, c.planOf(run), c.Shown.Path), nil
	}
	names, err := runs.Plans()
	names = slices.DeleteFunc(names, func(name string) bool { return status(c.root(), runs.Path(name)) != plan.Pending })
	switch {
	case err != nil:
		return "", err
	case len(names) == 0:
		return "", fmt.Errorf("no plan is pending approval; make one with %s", c.host.Skill())
	case len(names) > 1:
		return "", fmt.Errorf("%s are pending approval; name one, as in: %s approve %s", text.Count(len(names), "plan"), c.host.Skill(), names[0])
	}
	return runs.Path(names[0]), nil
}

// cancel always ends the freeze, even if the run cannot be reached.
func (c *conversation) cancel(ctx context.Context, run *store.Run) response {
	if c.Since.IsZero() {
		return response{verdict: deny, reason: "ralplan: this conversation is not planning. To end another's run, use `ralplan cancel` in a terminal."}
	}
	r := response{
		notice: "ralplan: cancelled. This conversation is no longer frozen.",
		note:   "ralplan: the user has cancelled planning, and this conversation is no longer frozen. Say so, and start nothing.",
	}
	if err := c.endRun(ctx, run); err != nil {
		r.notice += fmt.Sprintf(" Its run could not be ended: %v", err)
	}
	c.record = record{}
	return r
}

func (c *conversation) endRun(ctx context.Context, run *store.Run) error {
	if run == nil || run.End != nil {
		return nil
	}
	r, err := repo.Open(c.Root)
	if err == nil {
		_, err = planning.Cancel(ctx, r, run.ID)
	}
	return err
}

func (c *conversation) reject(ctx context.Context, run *store.Run, path string) (response, error) {
	ledger, err := approval.OpenRoot(c.root())
	if err == nil {
		err = errors.Join(c.endRun(ctx, run), ledger.Reject(path))
	}
	if err != nil {
		return response{}, err
	}
	name := c.short(path)
	c.thaw(path)
	return response{
		notice: fmt.Sprintf("ralplan: rejected %s.", name),
		note:   fmt.Sprintf("ralplan: the user has rejected %s, and this conversation is no longer frozen. Say so, and start nothing.", name),
	}, nil
}

// approve says yes to the text that the person was shown. If that is not the
// file's text, it shows them this one, and they must say it again.
func (c *conversation) approve(ctx context.Context, path string) (response, error) {
	changed := ""
	if c.Shown.Path == path {
		ledger, err := approval.OpenRoot(c.root())
		if err == nil {
			err = ledger.Approve(path, c.Shown.Digest)
		}
		if err == nil {
			c.thaw(path)
			return response{notice: fmt.Sprintf("ralplan: approved %s.", c.short(path)), note: c.approvalNote(path)}, nil
		}
		if !errors.Is(err, approval.ErrChanged) {
			return response{}, err
		}
		changed = "The plan has changed since it was shown. "
	}
	dossier, err := c.dossier(ctx, path)
	if err != nil {
		return response{}, err
	}
	return response{verdict: deny, reason: changed + c.show(dossier)}, nil
}

func (c *conversation) approvalNote(path string) string {
	return fmt.Sprintf("ralplan: the user has approved %[1]s, and this conversation is no longer frozen. Unless they say how to go on, start nothing: "+
		"ask whether to carry it out here, or with `ralplan ralph %[1]s` or `ralplan team %[1]s`. %[2]s", c.short(path), executionNote)
}

const executionNote = "ralplan checks each task and commits it to a new branch. That takes long, so run it in the background."
