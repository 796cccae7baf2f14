package e2e

import (
	"os"
	"strings"
	"testing"

	"ralplan/internal/consensus"
	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
)

const (
	askedDeclines = "Should declined cards be retried?"
	askedAttempts = "몇 번까지 시도할까요?"
	askedDraft    = "What should happen to this draft?"
	askedChange   = "What should change?"
	askedFinal    = "What should happen to this plan?"

	// A user's feedback, and what the Planner makes of it.
	wishForLogs = "시도마다 로그를 남겨 주세요"
	loggedRisk  = "Two attempts at most, each of them logged."
)

// steered plays the scenario with a second question, and takes in wishForLogs.
func steered(request modeltest.Request) modeltest.Step {
	role, round := request.Turn()
	wished, revising := request.Holds(wishForLogs), request.Holds(scenario.Fix)
	switch {
	case role == "analyst":
		analysis := scenario.Analysis()
		analysis.Questions = append(analysis.Questions, consensus.Question{Question: askedAttempts, Options: []string{"두 번", "세 번"}, Recommended: "두 번"})
		return modeltest.Reply(role, analysis)
	case role == "planner" && round == 1 && wished:
		return modeltest.Reply(role, consensus.Proposal{Edits: []plan.Edit{{Section: "Risks", Find: "Two attempts at most.", Replace: loggedRisk}}})
	case role == "architect" && round == 1 && revising:
		return modeltest.Reply(role, consensus.Critique{Objection: "Logs grow.", Tension: "Detail against noise."})
	case role == "critic" && revising:
		round = 2
	}
	return modeltest.Reply(role, scenario.Reply(role, round))
}

func startInteractive(t *testing.T) (*sandbox, *terminal) {
	t.Helper()
	t.Parallel()
	s := newShop(t)
	s.withModel(steered)
	return s, s.inTerminal(scenario.Task, "--interactive", "--backend", "anthropic")
}

func (t *terminal) acceptUpToTheEnd() *terminal {
	t.s.t.Helper()
	return t.answer(askedDeclines, keyEnter).answer(askedAttempts, keyEnter).answer(askedDraft, keyEnter)
}

func TestInteractiveSurvivesCtrlCAtEachPromptAndAsksNothingTwice(t *testing.T) {
	s, term := startInteractive(t)
	stop := func(term *terminal, question string, answered ...string) {
		t.Helper()
		shown := term.answer(question, keyCtrlC).wantExit(130).stdout
		for _, earlier := range answered {
			if strings.Contains(shown, "? "+earlier) {
				t.Errorf("%q was asked again:\n%s", earlier, shown)
			}
		}
	}
	stop(term, askedDeclines)
	s.ralplan("status").wantOutput("your turn", "ralplan resume")
	stop(s.inTerminal("resume").answer(askedDeclines, keyDown+keyEnter), askedAttempts)
	stop(s.inTerminal("resume").answer(askedAttempts, "네 번x\x7f"+keyEnter).expect("Principles", "Decision Drivers", "Options"), askedDraft, askedDeclines)
	stop(s.inTerminal("resume").answer(askedDraft, keyDown+keyEnter), askedChange, askedDeclines, askedAttempts)
	stop(s.inTerminal("resume").answer(askedDraft, keyDown+keyEnter).answer(askedChange, wishForLogs+keyEnter).answer(askedDraft, keyEnter), askedFinal, askedDeclines, askedAttempts)
	stop(s.inTerminal("resume").answer(askedFinal, strings.Repeat(keyUp, 2)+keyEnter), askedChange, askedDeclines, askedAttempts, askedDraft)
	s.wantStatus(plan.Pending)

	s.inTerminal("resume").expect("Breaks", "your own rights", "$ go test ./...").answer(askedFinal, keyDown+keyEnter).
		wantExit(0).wantOutput("ralplan team", "/oh-my-claudecode:ralph implement "+scenario.PlanPath)
	s.wantStatus(plan.Approved)
	wantPieces(t, "the plan", s.read(scenario.PlanPath), loggedRisk, scenario.Fix)
	report := decode[planning.Report](s.ralplan("status", "--json"))
	wantPieces(t, "the journal", s.read(".omc/ralplan/"+report.Run+".jsonl"), `{"answer":"once"}`, `{"answer":"네 번"}`)
	if len(report.Turns) != 12 {
		t.Errorf("got %d turns, want 8 of the models and 4 of the user: %+v", len(report.Turns), report.Turns)
	}
}

func TestInteractiveEnterAloneNeverApproves(t *testing.T) {
	s, term := startInteractive(t)
	term.acceptUpToTheEnd().answer(askedFinal, keyEnter).wantExit(0).wantOutput("pending approval", "ralplan approve")
	s.wantStatus(plan.Pending)
}

func TestInteractiveSkippedReviewIsSaidAndCanBeRejected(t *testing.T) {
	s, term := startInteractive(t)
	term.answer(askedDeclines, keyEnter).answer(askedAttempts, keyEnter).
		answer(askedDraft, keyUp+keyEnter).expect("Pre-mortem").answer(askedDraft, keyDown+keyDown+keyEnter).
		expect("This plan was not reviewed.").answer(askedFinal, keyUp+keyEnter).wantExit(1)
	wantPieces(t, "the plan", s.read(scenario.PlanPath), "consensus: not reviewed", "status: rejected")
}

func TestInteractiveRequestForChangesIsReviewedAgain(t *testing.T) {
	s, term := startInteractive(t)
	term.acceptUpToTheEnd().answer(askedFinal, keyUp+keyUp+keyEnter).answer(askedChange, "\x1b[200~"+wishForLogs+"\r\x1b[201~"+keyEnter).
		answer(askedDraft, keyEnter).expect("Architect", "Critic").answer(askedFinal, keyDown+keyEnter).wantExit(0)
	wantPieces(t, "the plan", s.read(scenario.PlanPath), loggedRisk, "status: approved", "reached in round 1")
}

func TestInteractiveApproveAndRunStartsExecution(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.withModel(steered)
	s.write(s.home+"/.config/ralplan/config.toml", "[execute]\nworker = 'touch "+s.home+"/working; sleep 600'\n")
	term := s.inTerminal(scenario.Task, "-i", "--backend", "anthropic").acceptUpToTheEnd().answer(askedFinal, keyDown+keyDown+keyDown+keyEnter)
	term.expect("1 worker").until(func() bool {
		_, err := os.Stat(s.home + "/working")
		return err == nil
	})
	term.press(keyCtrlC).wantExit(130)
	s.wantStatus(plan.Approved)
}

func TestInteractiveWorksOnADumbTerminal(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.withModel(steered)
	s.setenv("TERM=dumb")
	term := s.inTerminal(scenario.Task, "-i", "--backend", "anthropic")
	term.expect(askedDeclines, "own answer: ").press("\n").expect(askedAttempts, "own answer: ").press(keyCtrlD).wantExit(130)
	term = s.inTerminal("resume").expect(askedAttempts, "own answer: ").press("2\n").expect(askedDraft, "for 1: ").press("what?\n").
		expect("for 1: ").press("1\n").expect(askedFinal, "for 6: ").press("1\n")
	term.wantExit(0).wantOutput("approved")
	if strings.Contains(term.raw(), "\x1b") {
		t.Errorf("a dumb terminal got escapes:\n%q", term.raw())
	}
}

func TestInteractiveRefusesAPipeBeforeAnyModelCall(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	server := s.withModel(steered)
	s.ralplan(scenario.Task, "-i", "--backend", "anthropic").wantExit(2).wantOutput("needs a terminal")
	if calls := len(server.Exchanges()); calls > 0 {
		t.Errorf("the model was called %d times", calls)
	}
}

func TestProgressIsLiveInATerminalAndLetsCtrlCThrough(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	release := make(chan struct{})
	s.withModel(func(request modeltest.Request) modeltest.Step {
		if role, _ := request.Turn(); role == "architect" && request.Steps > 0 {
			<-release
		}
		return scenario.Script(request)
	})
	defer close(release)
	term := s.inTerminal(scenario.Task, "--backend", "anthropic")
	term.expect("✓ Round 1  Analyst", "✓ Round 1  Planner", "Architect  search", "tokens", "cached", "$", "  1s")
	term.press(keyCtrlC).wantExit(130).wantOutput("the Architect's turn in round 1", "Cost", "ralplan resume")
}

func TestProgressInAPipeIsPlainAndSaysWhenAPriceIsUnknown(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.withModel(scenario.Script)
	run := s.ralplan(scenario.Task, "--backend", "anthropic", "--critic", "anthropic:no-such-price").wantExit(0)
	wantPieces(t, "the progress", run.stderr, "Round 1  Analyst    read docs/gateway.md", "Round 2  Critic     approve")
	wantPieces(t, "the result", run.stdout, "Breaks", "Cannot be undone", "Your decision", "fixed in round 2", "price unknown", "+ unknown")
	if strings.ContainsAny(run.stdout+run.stderr, "\x1b\r") {
		t.Errorf("a pipe got escapes:\n%q\n%q", run.stdout, run.stderr)
	}
}

func TestInteractiveOnTheHostIsUserTurns(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	var asked []string
	last := s.answerTurns(s.ralplan(scenario.Task, "-i", "--backend", "host", "--json"), func(turn *planning.OpenTurn) any {
		if turn.Role != consensus.User {
			return scripted(turn)
		}
		if asked = append(asked, turn.Prompt); turn.Question != nil {
			return consensus.Answer{Answer: "once"}
		}
		return consensus.Look{Choice: consensus.Proceed}
	})
	if report := decode[planning.Report](last.wantExit(0)); len(asked) != 2 || report.Status != planning.Status(plan.Pending) {
		t.Fatalf("asked %q, and got %+v", asked, report)
	}
	wantPieces(t, "the question", asked[0], askedDeclines)
	wantPieces(t, "the draft", asked[1], "Never bill twice.")
}
