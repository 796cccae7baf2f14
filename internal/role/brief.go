package role

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ralplan/internal/agent"
	"ralplan/internal/consensus"
	"ralplan/internal/repo"
)

// Briefer writes the briefs of one run.
type Briefer struct {
	library *library
}

// NewBriefer returns a Briefer that draws its evidence from r.
func NewBriefer(r *repo.Repo) *Briefer { return &Briefer{newLibrary(r)} }

// History is a run so far.
type History struct {
	State   *consensus.State
	Opening []repo.Lookup
	// Lookups are what each turn looked up, the open one included.
	Lookups [][]repo.Lookup
}

// Brief is the brief of a turn.
type Brief struct{ agent.Brief }

// Brief returns the brief for the turn that is due. Guidance is the user's own
// for that role. The shared part retells the run in the order in which it
// happened, so each brief begins with the one before it.
func (b *Briefer) Brief(ctx context.Context, history History, guidance string) (Brief, error) {
	replay := consensus.New(history.State.Terms)
	t := newTranscript(ctx, b.library)
	t.open(replay, history.Opening)
	for i, event := range history.State.Events {
		t.handOver(history.Lookups[i]...)
		if err := t.tell(replay, event); err != nil {
			return Brief{}, err
		}
	}
	t.handOver(slices.Concat(history.Lookups[len(replay.Events):]...)...)
	return Brief{agent.Brief{
		System: System(),
		Schema: jobSchema(replay.Terms.Job),
		Shared: t.blocks,
		Reply:  replay.Phase.Field(),
		Own:    ownPart(replay, guidance),
	}}, ctx.Err()
}

// Text is the whole brief as one prompt, for a reader that shares no cache with
// the other roles and so gains nothing from earlier versions of the plan.
func (b Brief) Text() string {
	parts := []string{b.System}
	for _, block := range b.Shared {
		if !block.Superseded {
			parts = append(parts, block.Text)
		}
	}
	return strings.Join(append(parts, b.Own), "\n\n")
}

// Again returns the brief for another try, after a reply that could not be used.
func (b Brief) Again(reply string, fault error) Brief {
	b.Own += fmt.Sprintf("\n\n## Your last reply could not be used\n\n%v. Nothing of it was kept: send it again, whole and mended.", fault)
	if reply != "" {
		b.Own += "\n\n" + tagged("refused", reply)
	}
	return b
}

// tagged sets text apart under a name. The text cannot close the tag itself.
func tagged(name, content string) string {
	content = strings.ReplaceAll(strings.TrimSpace(content), "</"+name, `<\/`+name)
	return "<" + name + ">\n" + content + "\n</" + name + ">"
}

// page builds markdown from parts, any of which may be empty.
type page struct{ strings.Builder }

func (p *page) paragraph(format string, args ...any) {
	if p.Len() > 0 {
		p.WriteString("\n\n")
	}
	fmt.Fprintf(p, format, args...)
}

func (p *page) field(label, value string) {
	if value != "" {
		p.paragraph("%s: %s", label, value)
	}
}

func (p *page) list(label string, items []string) {
	if len(items) > 0 {
		p.paragraph("%s:\n- %s", label, strings.Join(items, "\n- "))
	}
}

func each[T any](items []T, describe func(T) string) []string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = describe(item)
	}
	return lines
}
