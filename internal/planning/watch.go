package planning

import (
	"fmt"
	"strings"
	"time"

	"ralplan/internal/agent"
	"ralplan/internal/consensus"
	"ralplan/internal/gate"
	"ralplan/internal/plan"
	"ralplan/internal/text"
)

// Watcher shows a run as it goes. Its calls never overlap.
type Watcher interface {
	// Update replaces what is shown of the turn under way.
	Update(progress Progress)
	// Log adds a line that stays.
	Log(line string)
}

// Progress is a model's turn, under way.
type Progress struct {
	Round, MaxRounds int
	Role             consensus.Role
	Backend          string
	Activity         string      // the latest lookup
	Began            time.Time   // of this turn
	Usage            agent.Usage // of the whole run
}

type unwatched struct{}

func (unwatched) Update(Progress) {}
func (unwatched) Log(string)      {}

// announce says how a new run starts.
func (s *session) announce() {
	terms := s.journal.State.Terms
	if terms.Job != consensus.Planning {
		return
	}
	if terms.From == nil && gate.Judge(terms.Task).Trivial {
		s.Watcher.Log("This looks trivial: planning it is probably not worth the tokens.")
	}
	s.announceMode()
}

func (s *session) announceMode() {
	if mode, reasons := s.journal.State.Mode(); mode == plan.Deliberate {
		s.Watcher.Log("Deliberate mode: " + strings.Join(reasons, ", ") + ".")
	}
}

// narrate logs what a turn came to.
func (s *session) narrate(turn consensus.Turn, event consensus.Event) {
	if turn.Role == consensus.User {
		return
	}
	state := s.journal.State
	s.Watcher.Log(fmt.Sprintf("Round %d  %-9s  %s", turn.Round, turn.Role.Title(), gist(state, event)))
	if terms := state.Terms; event.Analysis != nil && terms.Job == consensus.Planning && terms.Deliberate == nil && len(terms.Risks) == 0 {
		s.announceMode()
	}
}

// gist sums up an event that has just been applied to state.
func gist(state *consensus.State, event consensus.Event) string {
	switch {
	case state.SentBack != "":
		return "sent back: " + state.SentBack
	case event.Analysis != nil:
		return text.Count(len(event.Analysis.Gaps), "gap") + ", " + text.Count(len(event.Analysis.Questions), "question")
	case event.Proposal != nil:
		return proposalGist(state, event)
	case event.Advice != nil:
		return "answered"
	}
	found := text.Count(len(event.Raised()), "new finding") + ", " + text.Count(len(state.Blockers()), "open blocker")
	if event.Judgement != nil {
		return fmt.Sprintf("%s: %s", state.Latest().Verdict, found)
	}
	return found
}

func proposalGist(state *consensus.State, event consensus.Event) string {
	sent := text.Count(len(event.Proposal.Edits), "edit")
	if whole := event.Proposal.Plan; whole != nil {
		sent = "a plan of " + text.Count(len(whole.Tasks), "task")
	}
	if faults := event.Checked.Errors; len(faults) > 0 {
		return fmt.Sprintf("%s, with %s", sent, text.Count(len(faults), "checker error"))
	}
	if owed := state.Owed(); len(owed) > 0 && state.Phase == consensus.Drafting {
		return fmt.Sprintf("%s, with no answer to %s", sent, strings.Join(owed, ", "))
	}
	return sent
}
