package execute

import (
	"context"
	"fmt"
	"strings"

	"ralplan/internal/consensus"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
)

// The bounds on the diff that the Architect is handed. It can read the rest with its tools.
const (
	maxDiff     = 96 << 10
	maxFileDiff = 24 << 10
	maxPatches  = 200
)

// diagnose asks whether the approach is wrong. The task has failed whatever the answer.
func (t *task) diagnose(ctx context.Context) error {
	if t.Architect == nil || t.Diagnosis != nil {
		return nil
	}
	t.tell(t.step(Running, "asking the Architect"))
	work, err := t.tree.Capture(ctx, t.claim)
	if err != nil {
		return err
	}
	var account strings.Builder
	for i, failure := range t.Failures {
		fmt.Fprintf(&account, "## Failure %d\n\n%s\n\n", i+1, failure)
	}
	question := fmt.Sprintf("Three attempts at task %d of the plan, %q, have failed, and there will be no fourth. "+
		"The files are as the last attempt left them. Is the approach itself wrong, or a criterion, and how should the plan change?", t.ID, t.planned.Title)
	if t.Diagnosis, err = t.consult(ctx, t.tree.Dir, question, account.String(), t.tree.Base, work); err != nil && ctx.Err() == nil {
		t.warn(fmt.Sprintf("The Architect could not be asked about task %d: %v", t.ID, err))
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return t.save()
}

// review asks whether the branch does what the plan says.
func (e *Execution) review(ctx context.Context, dir, tip string) (*consensus.Advice, error) {
	var account strings.Builder
	for _, note := range e.report(Running).Doubts() {
		account.WriteString("- " + note + "\n")
	}
	question := "Review this work against its plan. The files hold the result, and all the plan's commands pass. " +
		"Does the diff meet the objectives, the guardrails and the criteria that have no command, and do nothing else?"
	return e.consult(ctx, dir, question, account.String(), e.progress.Start, tip)
}

func (e *Execution) consult(ctx context.Context, dir, question, account, from, to string) (*consensus.Advice, error) {
	diff, err := e.diff(ctx, from, to)
	if err != nil {
		return nil, err
	}
	material := fmt.Sprintf("%s\n\n# What execution saw\n\n%s\n\n# The diff\n\n%s", plan.Body(e.text), account, fenced(diff))
	e.consulting.Lock()
	defer e.consulting.Unlock()
	advice, usage, err := e.Architect.Consult(ctx, dir, question, e.redact(material))
	e.spend(usage)
	return advice, err
}

// diff shows a model no more than its own tools would: nothing of a key file.
func (e *Execution) diff(ctx context.Context, from, to string) (string, error) {
	changed, err := e.clone.Changed(ctx, from, to)
	if err != nil {
		return "", err
	}
	var diff strings.Builder
	var omitted []string
	for i, path := range changed {
		patch := ""
		if i < maxPatches && !repo.Withheld(path) {
			if patch, err = e.clone.Patch(ctx, from, to, path); err != nil {
				return "", err
			}
		}
		if patch == "" || len(patch) > maxFileDiff || diff.Len()+len(patch) > maxDiff {
			omitted = append(omitted, path)
			continue
		}
		diff.WriteString(strings.ToValidUTF8(patch, "\uFFFD") + "\n")
	}
	if len(omitted) > 0 {
		fmt.Fprintf(&diff, "Also changed, but too large or secret to show: %s\n", listed(omitted))
	}
	return diff.String(), nil
}

// fenced quotes text with a fence that the text cannot close.
func fenced(s string) string {
	longest, run := 2, 0
	for _, c := range []byte(s) {
		if run++; c != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + strings.TrimRight(s, "\n") + "\n" + fence
}
