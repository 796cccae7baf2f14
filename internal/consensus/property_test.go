package consensus_test

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	. "ralplan/internal/consensus"
	"ralplan/internal/plan"
)

func TestMain(m *testing.M) {
	// A fixed seed keeps the suite repeatable; -rapid.seed explores others.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "3000")
	os.Exit(m.Run())
}

// Whatever the roles reply, the order holds, the cap holds, and consensus is
// only ever the Critic's approval of a clean text with nothing open.
func TestRandomRepliesCannotBreakTheProtocol(t *testing.T) {
	endings := map[Ending]int{}
	rapid.Check(t, func(t *rapid.T) {
		terms := Terms{Job: Planning, Task: "task", MaxRounds: 5, Interactive: rapid.Bool().Draw(t, "interactive")}
		s := New(terms)
		var last Turn
		var architectRead, criticRead string
		for turn, due := s.Next(); due; turn, due = s.Next() {
			event := randomEvent(t, s)
			if s.Validate(event.Reply) != nil {
				continue
			}
			checkOrder(t, s, last, turn)
			switch turn.Role {
			case Architect:
				architectRead = s.Draft.Body
			case Critic:
				criticRead = s.Draft.Body
			default:
			}
			if err := s.Apply(event); err != nil {
				t.Fatal(err)
			}
			last = turn
		}
		endings[s.Ending]++

		offer, _ := s.Best()
		if s.Ending == Agreed {
			final := s.Events[len(s.Events)-1].Judgement
			switch {
			case final == nil || final.Verdict != Approve:
				t.Fatal("consensus without the Critic's approval")
			case len(s.Blockers()) > 0 || len(offer.Blockers()) > 0 || len(offer.Errors) > 0:
				t.Fatal("consensus with an open blocker or a checker error")
			case offer.Body != architectRead || offer.Body != criticRead:
				t.Fatal("consensus on a text that a reviewer has not read")
			}
		}
		replay := New(terms)
		for _, event := range s.Events {
			_ = replay.Apply(event)
		}
		if !reflect.DeepEqual(replay, s) {
			t.Fatal("the events fold to another state")
		}
	})
	for _, ending := range []Ending{Agreed, OutOfRounds, Circling, Skipped} {
		if endings[ending] == 0 {
			t.Errorf("no run ended %q, so the replies are not random enough: %v", ending, endings)
		}
	}
}

func checkOrder(t *rapid.T, s *State, last, turn Turn) {
	switch {
	case turn.Round > 5:
		t.Fatal("a sixth round")
	case (turn.Role == Analyst) != (turn.Number == 1):
		t.Fatal("the Analyst must go first, and once")
	case turn.Role == User && !s.Terms.Interactive:
		t.Fatal("the user was asked without --interactive")
	case turn.Role == Architect && (last.Round != turn.Round || last.Role == Critic || len(s.Draft.Errors) > 0):
		t.Fatalf("the Architect follows %+v, with errors %q", last, s.Draft.Errors)
	case turn.Role == Critic && (last.Round != turn.Round || last.Role != Architect && last.Role != Critic):
		t.Fatalf("the Critic follows %+v", last)
	case !s.Terms.Interactive && turn.Number > 1+5*(3+2+2):
		t.Fatal("more turns than every repair and return allows")
	}
}

func randomEvent(t *rapid.T, s *State) Event {
	oneIn := func(n int) bool { return rapid.IntRange(1, n).Draw(t, "chance") == n }
	var questions []Question
	if oneIn(4) {
		questions = []Question{{Question: fmt.Sprint(rapid.IntRange(1, 3).Draw(t, "question")), Recommended: "yes"}}
	}
	var raised []Raised
	for range rapid.IntRange(0, 2).Draw(t, "findings") {
		raised = append(raised, Raised{Place: "Risks", Severity: rapid.SampledFrom([]Severity{Minor, Major, Critical}).Draw(t, "severity")})
	}
	var closed []Closure
	var responses []Response
	for _, blocker := range s.Blockers() {
		if !oneIn(3) && (s.Phase == CriticReview || blocker.By == Architect) {
			closed = append(closed, Closure{Finding: blocker.ID, Reason: "settled"})
		}
		if !oneIn(8) {
			responses = append(responses, Response{Finding: blocker.ID, Stance: rapid.SampledFrom([]Stance{Fixed, Disputed}).Draw(t, "stance")})
		}
	}

	var event Event
	switch s.Phase {
	case Analysing:
		event.Analysis = &Analysis{Facts: []string{"a fact"}, Questions: questions}
	case Interviewing:
		event.Answer = &Answer{Answer: rapid.SampledFrom([]string{"yes", "no", ""}).Draw(t, "answer")}
	case ShowingDraft:
		event.Look = &Look{Choice: rapid.SampledFrom([]Choice{Proceed, RequestChanges, SkipReview}).Draw(t, "choice"), Feedback: "less"}
	case Drafting:
		event.Proposal = &Proposal{Responses: responses, Edits: []plan.Edit{{}}}
		if s.Freedom == WholePlan || oneIn(4) {
			event.Proposal = &Proposal{Responses: responses, Plan: &plan.Draft{}, Questions: questions}
		}
		event.Checked.Body = body(fmt.Sprint(rapid.IntRange(1, 12).Draw(t, "text")))
		if oneIn(4) {
			event.Checked.Errors = []string{"no-tasks"}
		}
	case ArchitectReview:
		event.Critique = &Critique{Objection: "o", Tension: "t", Findings: raised, Closed: closed, Approach: &Approach{Wrong: oneIn(2)}}
		event.Judgement = &Judgement{Verdict: Approve} // a claim to speak for the Critic, which must count for nothing
	default:
		event.Judgement = &Judgement{Findings: raised, Closed: closed, Verdict: rapid.SampledFrom([]Verdict{Approve, Iterate, Reject}).Draw(t, "verdict")}
	}
	return event
}
