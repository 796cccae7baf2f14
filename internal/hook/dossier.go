package hook

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"ralplan/internal/approval"
	"ralplan/internal/check"
	"ralplan/internal/config"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
	"ralplan/internal/text"
)

// maxMessage is the most that every host shows of a hook's message without cutting it.
const maxMessage = 8000

// onStop shows the person what they are asked to approve. It goes past the
// model, which can neither soften it nor be filled by it.
func (c *conversation) onStop(ctx context.Context) response {
	if !c.frozen() {
		return response{}
	}
	var r response
	if c.heldOpen {
		// Such as OMC's loop, which would have a frozen agent try again without end.
		r = response{verdict: halt, reason: "ralplan: this conversation is planning, so another hook may not keep it going."}
	}
	run := c.run()
	path := c.planOf(run)
	if path == "" || run.End == nil {
		return r
	}
	if content, err := text.ReadFile(path); err != nil || c.Shown == (showing{path, plan.Digest(content)}) {
		return r
	}
	if dossier, err := c.dossier(ctx, path); err == nil {
		r.notice = c.show(dossier)
	}
	return r
}

// dossier fails for a plan that cannot be approved.
func (c *conversation) dossier(ctx context.Context, path string) (approval.Dossier, error) {
	r, err := repo.Open(c.root())
	if err != nil {
		return approval.Dossier{}, err
	}
	settings, err := config.Load(r.Root())
	if err != nil {
		return approval.Dossier{}, err
	}
	dossier, err := approval.Prepare(ctx, r, path, check.Options{Off: settings.Check.Off})
	if err != nil {
		return dossier, err
	}
	return dossier, dossier.Refusal()
}

// show returns what an approver must be told, and notes which text it was.
func (c *conversation) show(d approval.Dossier) string {
	draft, name := d.Plan.Draft, c.short(d.Path)
	lines := []string{"ralplan: " + text.Line(draft.Title), "Read it in " + name, ""}
	item := func(label string, values ...string) {
		for _, value := range values {
			lines = append(lines, label+text.Line(value))
		}
	}
	item("Breaks: ", draft.Breaks)
	item("Cannot be undone: ", draft.Irreversible)
	item("Yours to decide: ", draft.Decisions...)
	item("Still open: ", d.Plan.Record.StillOpen...)
	item("Warning: ", d.Warnings...)
	if len(d.Commands) > 0 {
		lines = append(lines, "", approval.Rights)
	}
	for _, command := range d.Commands {
		lines = append(lines, "  "+command)
	}
	message := strings.Join(append(lines, "", "Type approve to say yes to this text, or reject, or cancel, or say what to change."), "\n")
	if len(message) > maxMessage {
		return fmt.Sprintf("ralplan: %[1]s has more to confirm than fits here. In a terminal, run: ralplan approve %[1]s", name)
	}
	c.Shown = showing{d.Path, d.Digest}
	return message
}

func (c *conversation) short(path string) string {
	if name, err := filepath.Rel(cmp.Or(c.Root, c.root()), path); err == nil {
		return filepath.ToSlash(name)
	}
	return path
}
