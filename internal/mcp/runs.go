package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"ralplan/internal/consensus"
	"ralplan/internal/guide"
	"ralplan/internal/host"
	"ralplan/internal/planning"
	"ralplan/internal/store"
)

type planInput struct {
	Task    string `json:"task" jsonschema:"the user's own words; with revise, what to change"`
	Flags   string `json:"flags,omitempty" jsonschema:"as the user typed them"`
	Context string `json:"context,omitempty" jsonschema:"what this conversation has decided"`
	Revise  string `json:"revise,omitempty" jsonschema:"a plan's path"`
}

func (c *call) plan(ctx context.Context, in planInput) (string, error) {
	flags, err := c.flags(in.Flags)
	if err != nil {
		return "", err
	}
	request := flags.Request
	request.Task, request.Context = in.Task, in.Context
	for _, name := range flags.ContextFiles {
		// Whatever else the agent may read is for its host to say.
		lines, err := c.driver.Repo.Lines(name)
		if err != nil {
			return "", fmt.Errorf("--context: %w; read the file yourself, and pass what matters as context", err)
		}
		request.Context += "\n\n" + strings.Join(lines, "\n")
	}
	if in.Revise != "" {
		if request.Plan, err = c.castForRevision(in.Revise); err != nil {
			return "", err
		}
	}
	c.driver.Flags = flags.Settings
	id, err := c.driver.Create(ctx, request)
	if err != nil {
		return "", fmt.Errorf("no run was started: %w", err)
	}
	c.keepAddress(id, flags.Settings)
	return c.advance(ctx, id, nil) // the journal holds the other flags
}

func (c *call) flags(line string) (Flags, error) {
	// No shell has read these, so "--budget $10" is ten dollars.
	words, err := shell.Fields(line, func(name string) string {
		if name == "IFS" {
			return ""
		}
		return "$" + name
	})
	if err != nil {
		return Flags{}, fmt.Errorf("cannot read the flags: %w", err)
	}
	if strings.Contains(strings.Join(words, " "), host.AddressFlag) && !strings.Contains(line, host.AddressFlag) {
		return Flags{}, fmt.Errorf("write %s with no quotes or escapes inside it", host.AddressFlag)
	}
	return c.ParseFlags(words)
}

// castForRevision returns the path of a saved plan, and brings back the players
// that made it: a plan made on a local model must not go to a remote one.
func (c *call) castForRevision(given string) (string, error) {
	name := store.PlanNamed(filepath.Base(given))
	plans, err := c.driver.Store.Plans()
	if !slices.Contains(plans, name) {
		return "", cmp.Or(err, fmt.Errorf("there is no plan %s; `ralplan list` shows the plans", name))
	}
	earlier, err := c.driver.Store.RunsOf(name)
	if len(earlier) > 0 {
		c.driver.CastAs(earlier[0])
	}
	return c.driver.Store.Path(name), err
}

type resumeInput struct {
	Run   string `json:"run,omitempty"`
	Flags string `json:"flags,omitempty" jsonschema:"only if the user typed some"`
}

func (c *call) resume(ctx context.Context, in resumeInput) (string, error) {
	flags, err := c.flags(in.Flags)
	if err != nil {
		return "", err
	}
	id, err := guide.Meant(c.driver.Store, in.Run)
	if err != nil {
		return "", err
	}
	c.keepAddress(id, flags.Settings)
	return c.advance(ctx, id, flags.Settings)
}

type statusInput struct {
	Run string `json:"run,omitempty"`
}

func (c *call) status(_ context.Context, in statusInput) (string, error) {
	id, err := guide.Meant(c.driver.Store, in.Run)
	if err != nil {
		return "", err
	}
	return c.report(id)
}

type answerInput struct {
	Turn     string `json:"turn"`
	Answer   string `json:"answer" jsonschema:"the option that the user chose, or their own words"`
	Feedback string `json:"feedback,omitempty" jsonschema:"with request changes: what to change"`
}

func (c *call) answer(ctx context.Context, in answerInput) (string, error) {
	run, err := c.openTurn(in.Turn, string(consensus.User))
	if err != nil {
		return "", err
	}
	reply, err := json.Marshal(consensus.Answer{Answer: in.Answer})
	if run.State.Phase == consensus.ShowingDraft {
		reply, err = json.Marshal(consensus.Look{Choice: consensus.Choice(strings.ToLower(in.Answer)), Feedback: in.Feedback})
	}
	if err != nil {
		return "", err
	}
	if err := c.driver.Record(ctx, in.Turn, reply); err != nil {
		return "", err
	}
	return c.advance(ctx, run.ID, nil)
}

// openTurn returns the run of a turn, if that turn is open and is the role's.
func (c *call) openTurn(turnID, role string) (*store.Run, error) {
	run, err := c.driver.Store.Load(planning.RunOfTurn(turnID))
	if err != nil {
		return nil, err
	}
	switch turn, due := run.State.Next(); {
	case run.End != nil || !due || turnID != planning.TurnID(run):
		return nil, fmt.Errorf("%s is not the open turn; resume run %s to learn what is due", turnID, run.ID)
	case !strings.EqualFold(role, string(turn.Role)):
		return nil, fmt.Errorf("turn %s is the %s's, and counts from no other role", turnID, turn.Role)
	}
	return run, nil
}
