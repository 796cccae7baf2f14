package store

import (
	"encoding/json"

	"ralplan/internal/atomicfile"
	"ralplan/internal/consensus"
)

const viewFile = ".omc/ralplan-state.json"

// view is the latest run as other tools read it. ralplan never reads it back.
type view struct {
	Run           string          `json:"run"`
	Active        bool            `json:"active"`
	Iteration     int             `json:"iteration"`
	MaxIterations int             `json:"max_iterations"`
	CurrentPhase  consensus.Phase `json:"current_phase"`
	PlanPath      string          `json:"plan_path"`
}

// Publish makes this run the one that .omc/ralplan-state.json describes.
func (j *Journal) Publish() error {
	if j.State.Terms.Job != consensus.Planning {
		return nil
	}
	v := view{j.ID, j.End == nil, j.State.Round, j.State.Terms.MaxRounds, j.State.Phase, j.Plan}
	if j.End != nil && j.End.Cancelled {
		v.CurrentPhase = "cancelled"
	}
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	unlink(j.store.Path(viewFile))
	if err := atomicfile.Write(j.store.Path(viewFile), append(data, '\n')); err != nil {
		return j.store.writeError(err)
	}
	return nil
}
