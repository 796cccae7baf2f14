package consensus_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "ralplan/internal/consensus"
	"ralplan/internal/plan"
)

// body is a plan whose Risks vary and whose Context never changes.
func body(risks string) string {
	return "# Plan\n\n## Context\n\nAs ever.\n\n## Risks\n\n" + risks + "\n"
}

// loop plays a run, one reply a call.
type loop struct {
	*State
	t *testing.T
}

func start(t *testing.T, interactive bool, analysis Analysis) loop {
	t.Helper()
	l := loop{New(Terms{Job: Planning, Task: "task", MaxRounds: 5, Interactive: interactive}), t}
	analysis.Facts = []string{"a fact"}
	return l.play(Event{Reply: Reply{Analysis: &analysis}})
}

func (l loop) play(event Event) loop {
	l.t.Helper()
	if err := l.Validate(event.Reply); err != nil {
		l.t.Fatal(err)
	}
	if err := l.Apply(event); err != nil {
		l.t.Fatal(err)
	}
	return l
}

func (l loop) draftWith(stance Stance, risks string, errors ...string) loop {
	l.t.Helper()
	proposal := Proposal{Edits: []plan.Edit{{}}}
	if l.Freedom == WholePlan {
		proposal = Proposal{Plan: &plan.Draft{}}
	}
	for _, blocker := range l.Blockers() {
		proposal.Responses = append(proposal.Responses, Response{Finding: blocker.ID, Stance: stance})
	}
	return l.play(Event{Reply: Reply{Proposal: &proposal}, Checked: Checked{Body: body(risks), Errors: errors}})
}

func (l loop) draft(risks string, errors ...string) loop {
	l.t.Helper()
	return l.draftWith(Fixed, risks, errors...)
}

func (l loop) architect(findings ...Raised) loop {
	l.t.Helper()
	return l.play(Event{Reply: Reply{Critique: &Critique{Objection: "o", Tension: "t", Findings: findings}}})
}

func (l loop) critic(verdict Verdict, closes string, findings ...Raised) loop {
	l.t.Helper()
	judgement := Judgement{Verdict: verdict, Findings: findings}
	for id := range strings.FieldsSeq(closes) {
		judgement.Closed = append(judgement.Closed, Closure{Finding: id, Reason: "settled"})
	}
	return l.play(Event{Reply: Reply{Judgement: &judgement}})
}

func (l loop) want(phase Phase, round int) loop {
	l.t.Helper()
	if l.Phase != phase || l.Round != round {
		l.t.Fatalf("at %s in round %d, want %s in round %d", l.Phase, l.Round, phase, round)
	}
	return l
}

func (l loop) wantEnding(ending Ending, bestRound int, open ...string) {
	l.t.Helper()
	offer, _ := l.Best()
	var ids []string
	for _, blocker := range offer.Blockers() {
		ids = append(ids, blocker.ID)
	}
	if l.Ending != ending || offer.Round != bestRound || !slices.Equal(ids, open) {
		l.t.Fatalf("ended %q with round %d and %v open, want %q with round %d and %v", l.Ending, offer.Round, ids, ending, bestRound, open)
	}
}

func (l loop) refuses(reply Reply, because string) {
	l.t.Helper()
	if err := l.Validate(reply); err == nil || !strings.Contains(err.Error(), because) {
		l.t.Fatalf("got %v, want a refusal with %q", err, because)
	}
}

var (
	major    = Raised{Place: "Risks", Severity: Major}
	critical = Raised{Place: "Risks", Severity: Critical}
	minor    = Raised{Place: "Risks", Severity: Minor}
)

func TestMinorFindingsCostNoRound(t *testing.T) {
	start(t, false, Analysis{}).draft("a").architect(minor).critic(Approve, "", minor).wantEnding(Agreed, 1)
}

func TestCheckerErrorsGoBackTwiceAndThenLoseTheRound(t *testing.T) {
	l := start(t, false, Analysis{})
	l.draft("a", "bad").want(Drafting, 1).draft("b", "bad").want(Drafting, 1).draft("c", "bad").want(Drafting, 2)
	for range 12 {
		l.draft("last", "bad")
	}
	l.wantEnding(OutOfRounds, 5)
	if offer, _ := l.Best(); offer.Reviewed() || len(offer.Errors) == 0 {
		t.Fatalf("offered %+v, want the invalid last draft", offer)
	}
}

func TestEveryGapAndBlockerNeedsAnAnswer(t *testing.T) {
	l := start(t, false, Analysis{Gaps: []Gap{{}}}).draft("a").want(Drafting, 1)
	l.play(Event{Reply: Reply{Proposal: &Proposal{Gaps: []Coverage{{Gap: "g1"}}}}, Checked: *l.Draft}).want(ArchitectReview, 1)
	l.architect(major).critic(Iterate, "")
	l.play(Event{Reply: Reply{Proposal: &Proposal{Edits: []plan.Edit{{}}}}, Checked: Checked{Body: body("b")}}).want(Drafting, 2)
	if owed := l.Owed(); !slices.Equal(owed, []string{"A1"}) {
		t.Fatalf("owes %v", owed)
	}
}

func TestAContradictionGoesBackOnceAndThenTheStricterReadingHolds(t *testing.T) {
	start(t, false, Analysis{}).draft("a").architect(major).
		critic(Approve, "").want(CriticReview, 1).critic(Approve, "").want(Drafting, 2)
	start(t, false, Analysis{}).draft("a").architect().
		critic(Iterate, "").want(CriticReview, 1).critic(Iterate, "").want(Drafting, 2)
}

func TestANewBlockerOnUnchangedTextMustSayWhy(t *testing.T) {
	l := start(t, false, Analysis{}).draft("a").architect(major).critic(Iterate, "").draft("b")
	l.architect(Raised{Place: "Context", Severity: Major}).want(ArchitectReview, 2)
	l.architect(Raised{Place: "Context", Severity: Major, WhySerious: "it loses data"}).want(CriticReview, 2)
}

func TestEachRoleKeepsToItsPart(t *testing.T) {
	l := start(t, false, Analysis{}).draft("a")
	l.refuses(Reply{Judgement: &Judgement{Verdict: Approve}}, "does not answer")
	l.refuses(Reply{Critique: &Critique{}}, "objection and a tension")
	l.architect().critic(Iterate, "", major)
	l.refuses(Reply{Proposal: &Proposal{Plan: &plan.Draft{}}}, "needs edits")
	l.refuses(Reply{Proposal: &Proposal{Responses: []Response{{Finding: "C1", Stance: Fixed}}}}, "nothing was edited")
	l.draft("b")
	l.refuses(Reply{Critique: &Critique{Closed: []Closure{{Finding: "C1", Reason: "fine"}}}}, "only the Critic")
}

func TestRejectionAllowsAFreshStartAndKeepsFindingsOpen(t *testing.T) {
	l := start(t, false, Analysis{}).draft("a").architect(critical).critic(Reject, "")
	if err := l.Validate(Reply{Proposal: &Proposal{Plan: &plan.Draft{}}}); err != nil || len(l.Blockers()) != 1 {
		t.Fatalf("error %v with %d blockers", err, len(l.Blockers()))
	}
}

func TestABlockerThatSurvivesThreeRoundsTripsTheBreaker(t *testing.T) {
	l := start(t, false, Analysis{}).draft("a").architect(major).critic(Iterate, "")
	l.draft("b").architect().critic(Iterate, "").draft("c").architect().critic(Iterate, "").draft("d")
	l.refuses(Reply{Critique: &Critique{}}, "circuit breaker")
	l.play(Event{Reply: Reply{Critique: &Critique{Approach: &Approach{Wrong: true}}}}).want(Drafting, 5)
	l.refuses(Reply{Proposal: &Proposal{Edits: []plan.Edit{{}}}}, "whole plan")
}

func TestANewDemandEachRoundEndsAtTheCapWithTheLatestOnATie(t *testing.T) {
	l := start(t, false, Analysis{}).draft("1").architect().critic(Iterate, "", major)
	for round := 2; round <= 5; round++ {
		l.draft(fmt.Sprint(round)).architect().critic(Iterate, fmt.Sprintf("C%d", round-1), major)
	}
	l.wantEnding(OutOfRounds, 5, "C5")
}

func TestAlternatingPlansEndEarlyWithTheLighterOne(t *testing.T) {
	l := start(t, false, Analysis{}).draft("a").architect(major).critic(Iterate, "")
	l.draft("b").architect(critical).critic(Iterate, "A1").draft("a").wantEnding(Circling, 1, "A1")
}

func TestALaterBlockerCountsAgainstEveryVersionWithThatText(t *testing.T) {
	l := start(t, false, Analysis{}).draft("a").architect(major).critic(Iterate, "").draft("b")
	l.architect(Raised{Place: "Context", Severity: Critical, WhySerious: "it loses data"}).critic(Iterate, "A1")
	l.draft("a").wantEnding(Circling, 2, "A2")
}

func TestADisputeIsHeardOnce(t *testing.T) {
	l := start(t, false, Analysis{}).draft("a").architect(major).critic(Iterate, "")
	l.draftWith(Disputed, "a").want(ArchitectReview, 2).architect().critic(Iterate, "")
	l.draftWith(Disputed, "a").wantEnding(Circling, 2, "A1")
}

func TestTheInterviewAsksFiveAndAssumesTheRest(t *testing.T) {
	var questions []Question
	for i := range 7 {
		questions = append(questions, Question{Question: fmt.Sprint(i), Recommended: "yes"})
	}
	l := start(t, true, Analysis{Questions: questions})
	for range 5 {
		l.want(Interviewing, 1).play(Event{Reply: Reply{Answer: &Answer{}}})
	}
	if assumed := l.want(Drafting, 1).Assumptions(&Proposal{}); len(assumed) != 2 {
		t.Fatalf("assumes %v", assumed)
	}
	l.draft("a").want(ShowingDraft, 1).play(Event{Reply: Reply{Look: &Look{Choice: RequestChanges, Feedback: "less"}}})
	l.draft("b").want(ShowingDraft, 1).play(Event{Reply: Reply{Look: &Look{Choice: SkipReview}}}).wantEnding(Skipped, 1)
}

func TestTheUsersChoiceOfModeOverridesEverySignal(t *testing.T) {
	l := start(t, false, Analysis{Hazards: []Hazard{"migration"}})
	if mode, why := l.Mode(); mode != plan.Deliberate || len(why) != 1 {
		t.Fatalf("%s because %q", mode, why)
	}
	l.Terms.Deliberate = new(false)
	if mode, _ := l.Mode(); mode != plan.Standard {
		t.Fatal(mode)
	}
}
