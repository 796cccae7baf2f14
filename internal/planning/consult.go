package planning

import (
	"context"
	"errors"
	"os"

	"ralplan/internal/agent"
	"ralplan/internal/consensus"
	"ralplan/internal/repo"
	"ralplan/internal/store"
)

// Consult puts one question to the Architect about the code in dir, on behalf
// of another command. It leaves no run behind to be resumed.
func (d *Driver) Consult(ctx context.Context, dir, question, material string) (*consensus.Advice, agent.Usage, error) {
	scratch, err := os.MkdirTemp("", "ralplan-")
	if err != nil {
		return nil, agent.Usage{}, err
	}
	defer os.RemoveAll(scratch)
	aside := *d
	aside.Store = store.Open(scratch)
	if aside.Repo, err = repo.Open(dir); err != nil {
		return nil, agent.Usage{}, err
	}
	report, err := aside.Start(ctx, Request{Job: consensus.AskArchitect, Task: question, Context: material})
	if err != nil {
		return nil, report.Usage.Usage, err
	}
	if report.Status == Waiting {
		return nil, report.Usage.Usage, errors.New("the host backend cannot answer here; name another with --architect")
	}
	return report.Source.State.Advice, report.Usage.Usage, nil
}
