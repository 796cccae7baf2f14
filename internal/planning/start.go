package planning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"ralplan/internal/consensus"
	"ralplan/internal/evidence"
	"ralplan/internal/gate"
	"ralplan/internal/plan"
	"ralplan/internal/repo"
	"ralplan/internal/role"
	"ralplan/internal/store"
	"ralplan/internal/text"
)

// maxRequest bounds the task, the notes and a plan to review, taken together.
// They go whole into every brief.
const maxRequest = 512 << 10

// Request is what a run is started with.
type Request struct {
	// Job is consensus.Planning if it is left empty.
	Job  consensus.Job
	Task string
	// Context is the user's notes: an issue, decisions already made.
	Context     string
	Interactive bool
	Deliberate  *bool
	// Plan is the path of a plan to review, or to revise as Task asks.
	Plan string
	// KeepOriginal writes a revision to a new file.
	KeepOriginal bool
}

// ErrNoTerminal is returned for an interactive run that nobody could answer.
var ErrNoTerminal = errors.New("--interactive needs a terminal; drop it to have the recommended answers assumed, or add --backend host")

// Start begins a run and drives it as far as it goes.
func (d *Driver) Start(ctx context.Context, request Request) (Report, error) {
	s, err := d.create(ctx, request)
	if err != nil {
		return Report{}, err
	}
	defer s.journal.Close()
	return s.drive(ctx)
}

// Create begins a run but takes no turn, so that another process can resume it.
func (d *Driver) Create(ctx context.Context, request Request) (string, error) {
	s, err := d.create(ctx, request)
	if err != nil {
		return "", err
	}
	return s.journal.ID, s.journal.Close()
}

func (d *Driver) create(ctx context.Context, request Request) (*session, error) {
	settings, err := d.SettingsFor(request.Plan)
	if err != nil {
		return nil, err
	}
	start, err := d.prepare(ctx, request, settings.MaxRounds)
	if err != nil {
		return nil, err
	}
	s := &session{Driver: d, briefer: role.NewBriefer(d.Repo)}
	if start.Casting, err = s.cast(ctx, settings, start.Terms.Job); err != nil {
		return nil, err
	}
	if _, absent := d.User.(Absent); absent && start.Terms.Interactive && !Hosted(start.Casting) {
		return nil, ErrNoTerminal
	}
	if start.Terms.From == nil {
		if start.Opening, err = evidence.Opening(ctx, d.Repo, start.Terms.Task+"\n"+start.Terms.Context); err != nil {
			return nil, err
		}
	}
	if s.journal, err = d.Store.Create(ctx, start); err != nil {
		return nil, err
	}
	s.announce()
	return s, nil
}

// Absent is the User where there is no terminal, and no host to put questions to them.
type Absent struct{}

// Answer fails.
func (Absent) Answer(context.Context, consensus.Question) (consensus.Answer, error) {
	return consensus.Answer{}, errUnanswered
}

// Look fails.
func (Absent) Look(context.Context, string) (consensus.Look, error) {
	return consensus.Look{}, errUnanswered
}

var errUnanswered = errors.New("this run has a question for you; resume it in a terminal, or answer with `ralplan next` and `ralplan submit`")

// prepare turns a request into the terms of a run.
func (d *Driver) prepare(ctx context.Context, request Request, maxRounds int) (store.Start, error) {
	start := store.Start{Base: d.Repo.Head(), Terms: consensus.Terms{
		Job:         cmp.Or(request.Job, consensus.Planning),
		Task:        repo.Redact(strings.TrimSpace(request.Task)),
		Context:     repo.Redact(strings.TrimSpace(request.Context)),
		MaxRounds:   maxRounds,
		Interactive: request.Interactive,
		Deliberate:  request.Deliberate,
		Risks:       gate.Risks(request.Task),
	}}
	terms := &start.Terms
	if terms.Task == "" && terms.Job != consensus.Reviewing {
		if request.Plan != "" {
			return start, errors.New(`the feedback is empty; say what to change, as in: ralplan revise PLAN "keep the old endpoint"`)
		}
		return start, errors.New(`the request is empty; say what you want, as in: ralplan "add retry for failed payments"`)
	}
	size := len(terms.Task) + len(terms.Context)
	if request.Plan != "" {
		content, err := text.ReadFile(request.Plan)
		if err != nil {
			return start, err
		}
		if size += len(content); size <= maxRequest {
			err = d.startFrom(ctx, &start, request, content)
		}
		if err != nil {
			return start, err
		}
	}
	if size > maxRequest {
		return start, fmt.Errorf("the request and its files hold %d KiB, over the limit of %d; shorten them, or name files of the repository for the roles to read", size>>10, maxRequest>>10)
	}
	return start, nil
}

// startFrom bases a run on an existing plan.
func (d *Driver) startFrom(ctx context.Context, start *store.Start, request Request, content string) error {
	terms, body := &start.Terms, plan.Body(content)
	if strings.TrimSpace(body) == "" {
		return fmt.Errorf("%s is empty; name a file that holds a plan", request.Plan)
	}
	parsed, err := plan.Parse(content)
	ours := err == nil
	if !ours && !errors.Is(err, plan.ErrForeign) {
		return fmt.Errorf("cannot read %s: %w", request.Plan, err)
	}
	if ours && parsed.Header.Mode == plan.Deliberate {
		terms.Risks = []string{"the plan was made in that mode"}
	}
	if name, err := filepath.Rel(d.Repo.Root(), request.Plan); err == nil && !request.KeepOriginal && (ours || terms.Job == consensus.Reviewing) {
		start.Source = store.File{Path: filepath.ToSlash(name), Digest: plan.Digest(content)}
	}
	title := cmp.Or(parsed.Draft.Title, filepath.Base(request.Plan))

	switch {
	case terms.Job == consensus.Reviewing:
		checked, err := d.check(ctx, content, "")
		checked.Body = repo.Redact(body)
		terms.Task = "Review the plan " + title + ", and write in its language."
		terms.From, terms.Foreign, terms.MaxRounds = &checked, !ours, 1
		return err
	case ours:
		mode, _ := consensus.New(*terms).Mode()
		checked, err := d.checkBody(ctx, body, mode, "")
		terms.Task, terms.Feedback, terms.From = title, terms.Task+stillOpen(parsed), &checked
		return err
	}
	// Another tool's plan cannot be edited into our format, so it is planned afresh.
	terms.Task = "Rework the plan in the notes, in its own language. " + terms.Task
	terms.Context = strings.TrimSpace(repo.Redact(content) + "\n\n" + terms.Context)
	return nil
}

// stillOpen carries into a revision what the last review left unsettled.
func stillOpen(p plan.Plan) string {
	var lines []string
	for _, finding := range p.Record.Findings {
		if finding.Stands() {
			lines = append(lines, fmt.Sprintf("- (%s) %s", finding.Severity, finding.Finding))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return "\n\nThe last review left these, which the plan should now take in where they still apply:\n" + strings.Join(lines, "\n")
}
