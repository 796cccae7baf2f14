package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ralplan/internal/consensus"
	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/sample"
)

// newShop returns a sandbox that holds the sample repository.
func newShop(tb testing.TB) *sandbox {
	tb.Helper()
	s := newSandbox(tb)
	must(tb, sample.Init(tb.Context(), s.dir))
	return s
}

// submit answers a turn of the host backend.
func (s *sandbox) submit(turn *planning.OpenTurn, reply any) outcome {
	s.t.Helper()
	data, err := json.Marshal(reply)
	must(s.t, err)
	cmd := s.command("ralplan", "submit", turn.ID, "-", "--json")
	cmd.Stdin = strings.NewReader(string(data))
	return s.finish(cmd)
}

// answerTurns plays the host until the run ends, and returns how it did.
func (s *sandbox) answerTurns(last outcome, answer func(turn *planning.OpenTurn) any) outcome {
	s.t.Helper()
	for last.exit == 3 {
		turn := decode[planning.Report](last).Turn
		last = s.submit(turn, answer(turn))
	}
	return last
}

func scripted(turn *planning.OpenTurn) any { return scenario.Reply(string(turn.Role), turn.Round) }

// planOnHost runs the scenario to its end on the host backend.
func (s *sandbox) planOnHost() planning.Report {
	s.t.Helper()
	first := s.ralplan(scenario.Task, "--backend", "host", "--json")
	return decode[planning.Report](s.answerTurns(first, scripted).wantExit(0))
}

func wantPieces(tb testing.TB, name, content string, pieces ...string) {
	tb.Helper()
	for _, piece := range pieces {
		if !strings.Contains(content, piece) {
			tb.Errorf("%s lacks %q:\n%s", name, piece, content)
		}
	}
}

func TestLoopEndsInAPendingPlanAndChangesNothingElse(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	report := s.planOnHost()
	if report.Status != "pending approval" || !report.Consensus || report.Rounds != 2 || len(report.Turns) != 7 || report.Plan != scenario.PlanPath {
		t.Errorf("got %+v", report)
	}
	wantPieces(t, "the plan", s.read(report.Plan), "status: pending approval", "consensus: reached in round 2 of 5", "mode: deliberate",
		"Should declined cards be retried? Assumed: no", scenario.Fix, "| critical | fixed in round 2 |", "Inject the wait. | minor | note for the executor |")
	wantPieces(t, "the state", s.read(".omc/ralplan-state.json"), `"active": false`, `"iteration": 2`, `"max_iterations": 5`, scenario.PlanPath)
	s.ralplan("check", report.Plan).wantExit(0)
	s.ralplan("status").wantExit(0).wantOutput("ralplan approve " + scenario.PlanPath)

	want := "?? " + scenario.PlanPath + "\n?? .omc/ralplan-state.json\n"
	if got := s.run("git", "status", "--porcelain", "-uall").stdout; got != want {
		t.Errorf("git status:\n%s", got)
	}
}

func TestLoopHandsEachRoleWhatTheOthersHad(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.write("docs/far.md", "A remark that no ranking would find.\n")
	s.write("../notes.md", "\ufeffWe settled on two attempts.\r\n")
	s.write(".omc/ralplan.toml", "[critic]\nguidance = 'Mind the auditors.'\n")
	prompts := map[string]string{}
	s.answerTurns(s.ralplan(scenario.Task, "--backend", "host", "--context", "../notes.md", "--json"), func(turn *planning.OpenTurn) any {
		prompts[string(turn.Role)+string(rune('0'+turn.Round))] = turn.Prompt
		if turn.Role == consensus.Analyst {
			s.ralplan("look", turn.ID, "read", `{"path":"docs/far.md"}`).wantExit(0).wantOutput("A remark")
		}
		return scripted(turn)
	}).wantExit(0)

	wantPieces(t, "the Analyst's brief", prompts["analyst1"], "Use the standard library only.", "We settled on two attempts.\n")
	wantPieces(t, "the Planner's brief", prompts["planner1"], "A remark that no ranking", "G1 (edge case)", "in deliberate mode")
	wantPieces(t, "the Critic's brief", prompts["critic1"], "proxy_read_timeout 10s", "A1 (critical, Task 1)", "Mind the auditors.")
	for _, reviewer := range []string{"architect2", "critic2"} {
		wantPieces(t, reviewer, prompts[reviewer], "\n"+scenario.Fix, "+"+scenario.Fix, "A1 fixed")
	}
	if n := strings.Count(prompts["critic2"], "o.Status, o.ChargeID = order.Paid, id"); n != 1 {
		t.Errorf("a line of code is handed over %d times", n)
	}
}

func TestLoopMendsAMovedCitationAndSendsBackAWrongOne(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.write("pay/charge.go", strings.Repeat("\n", 30)+s.read("pay/charge.go"))
	drafts := 0
	last := s.answerTurns(s.ralplan(scenario.Task, "--backend", "host", "--json"), func(turn *planning.OpenTurn) any {
		if turn.Role != consensus.Planner || turn.Round > 1 {
			return scripted(turn)
		}
		if drafts++; drafts == 1 {
			proposal := scenario.Proposal(1)
			proposal.Plan.Tasks[0].Files[1].Path = "pay/charge_tests.go"
			return proposal
		}
		wantPieces(t, "the second brief", turn.Prompt, "missing-file", "pay/charge_test.go")
		return consensus.Proposal{Edits: []plan.Edit{{Section: "Task 1", Find: "charge_tests", Replace: "charge_test"}}}
	}).wantExit(0)
	if report := decode[planning.Report](last); report.Rounds != 2 || drafts != 2 {
		t.Errorf("%d rounds and %d drafts", report.Rounds, drafts)
	}
	wantPieces(t, "the plan", s.read(scenario.PlanPath), "`pay/charge.go:46` (`func Charge`)")
}

func TestLoopWithoutConsensusSaysWhatIsOpen(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.answerTurns(s.ralplan(scenario.Task, "--backend", "host", "--max-rounds", "1", "--json"), scripted).wantExit(1)
	wantPieces(t, "the plan", s.read(scenario.PlanPath), "consensus: not reached in 1 round", "**Still open:** A1")
	s.ralplan("check").wantExit(0)
}

func TestLoopRefusesABadReplyAndLosesNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	turn := decode[planning.Report](s.ralplan(scenario.Task, "--backend", "host", "--json").wantExit(3)).Turn
	for reply, cause := range map[string]string{
		"Here is my analysis.":  "not JSON",
		"":                      "not JSON",
		"{}":                    "it is empty",
		`{"verdict":"approve"}`: "verdict",
		`{"gaps":[{"area":"vibes","gap":"None"}]}`: ".gaps[].area",
	} {
		s.write("../reply.json", reply)
		s.ralplan("submit", turn.ID, "../reply.json").wantExit(2).wantOutput(cause, "still open")
	}
	s.write("../reply.json", "\ufeff{\r\n\"facts\": [\"It is small.\"], \"gaps\": null\r\n}\r\n")
	s.ralplan("submit", turn.ID, "../reply.json").wantExit(3)
	s.ralplan("submit", turn.ID, "../reply.json").wantExit(2).wantOutput("not the open turn")
	s.ralplan("next").wantExit(3).wantOutput("# Your turn: planner, round 1", "ralplan submit")
}

func TestLoopNeverOverwritesAnotherPlan(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	first, second := s.planOnHost(), s.planOnHost()
	if first.Plan == second.Plan || s.read(first.Plan) != s.read(second.Plan) {
		t.Errorf("saved as %s and %s", first.Plan, second.Plan)
	}
}

func TestLoopNamesAJapanesePlanReadably(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	last := s.answerTurns(s.ralplan("失敗した決済を再試行する", "--backend", "host", "--json"), func(turn *planning.OpenTurn) any {
		if turn.Role == consensus.Planner && turn.Round == 1 {
			proposal := scenario.Proposal(1)
			proposal.Plan.Title = "決済の再試行"
			return proposal
		}
		return scripted(turn)
	}).wantExit(0)
	if report := decode[planning.Report](last); report.Plan != ".omc/plans/決済の再試行.md" || report.Mode != plan.Deliberate {
		t.Errorf("saved as %s in %s mode", report.Plan, report.Mode)
	}
}

func TestLoopRunsFromASubfolderOfAPlainFolder(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	must(t, sample.Write(s.dir))
	s.write(".omc/ralplan.toml", "")
	s.dir = s.path("pay")
	if report := s.planOnHost(); report.Plan != "../"+scenario.PlanPath {
		t.Errorf("saved as %s", report.Plan)
	}
}

func TestLoopDoesNotWriteThroughALinkInAClone(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.write("../precious", "mine")
	must(t, os.MkdirAll(s.path(".omc/plans"), 0o755))
	for _, name := range []string{".omc/ralplan-state.json", scenario.PlanPath} {
		must(t, os.Symlink(s.path("../precious"), s.path(name)))
	}
	must(t, os.MkdirAll(s.path(".omc/ralplan"), 0o755))
	must(t, os.Symlink(s.path("../absent"), s.path(".omc/ralplan/plans.lock")))
	s.planOnHost()
	if got := s.read("../precious"); got != "mine" {
		t.Errorf("the link's target now holds %q", got)
	}
	if _, err := os.Stat(s.path("../absent")); err == nil {
		t.Error("a file was made outside the repository")
	}
}

func TestLoopFollowsOnlyTheUsersOwnLinkOutOfTheRepository(t *testing.T) {
	t.Parallel()
	for _, name := range []string{".omc", ".omc/plans", ".omc/ralplan"} {
		s := newShop(t)
		must(t, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
		must(t, os.Mkdir(s.path("../elsewhere"), 0o755))
		must(t, os.Symlink(s.path("../elsewhere"), s.path(name)))
		s.run("git", "add", "-f", name).wantExit(0)
		s.ralplan(scenario.Task, "--backend", "host").wantExit(2).wantOutput(name + " is a link")
		if written, _ := os.ReadDir(s.path("../elsewhere")); len(written) > 0 {
			t.Errorf("wrote %v through %s", written, name)
		}
		s.run("git", "rm", "--cached", name).wantExit(0)
		s.ralplan("approve", "--yes", s.planOnHost().Plan).wantExit(0)
		s.ralplan("list", "--json").wantOutput(`"status": "approved"`)
	}
}

func TestReviseKeepsTheUsersEditsAndIsReviewedAgain(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	path := s.planOnHost().Plan
	s.ralplan("approve", "--yes").wantExit(0)
	s.write(path, strings.Replace(s.read(path), "## Risks", "## My notes\n\nAsk finance first.\n\n## Risks", 1))
	revise := func(meanwhile func()) planning.Report {
		var roles []string
		last := s.answerTurns(s.ralplan("revise", path, "wait less", "--backend", "host", "--json"), func(turn *planning.OpenTurn) any {
			roles = append(roles, string(turn.Role))
			wantPieces(t, "the brief", turn.Prompt, "wait less", "Ask finance first.")
			switch turn.Role {
			case consensus.Planner:
				meanwhile()
				return consensus.Proposal{Edits: []plan.Edit{{Section: "Task 3", Find: "within", Replace: "well within"}}}
			case consensus.Architect:
				return consensus.Critique{Objection: "A queue.", Tension: "Speed."}
			default:
				return consensus.Judgement{Verdict: consensus.Approve, Reason: "Sound."}
			}
		}).wantExit(0)
		if got := strings.Join(roles, " "); got != "planner architect critic" {
			t.Errorf("the turns were %s", got)
		}
		return decode[planning.Report](last)
	}
	if report := revise(func() {}); report.Plan != path || report.Status != "pending approval" {
		t.Errorf("%s is %s", report.Plan, report.Status)
	}
	wantPieces(t, "the plan", s.read(path), "Ask finance first.", "well within 1 s", "reached in round 1 of 5")

	edited := s.read(path) + "\nTyped during the run.\n"
	if report := revise(func() { s.write(path, edited) }); report.Plan == path || s.read(path) != edited {
		t.Errorf("an edit made during the run was overwritten by %s", report.Plan)
	}
}

func TestReviewTakesAnyPlanAndLeavesItAlone(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	const foreign = "# Retries\n\n### Step 1: Loop\n\nEdit `pay/charge.go:900` to try twice.\n"
	s.write("todo.md", foreign)
	last := s.answerTurns(s.ralplan("review", "todo.md", "--backend", "host", "--json"), func(turn *planning.OpenTurn) any {
		wantPieces(t, "the brief", turn.Prompt, "try twice", "line-out-of-range")
		return scripted(turn)
	}).wantExit(1).wantOutput(`"verdict": "iterate"`, `"objection"`)
	if report := decode[planning.Report](last); len(report.Turns) != 2 || len(report.Findings) != 2 || report.Plan != "" {
		t.Errorf("got %+v", report)
	}
	s.answerTurns(s.ralplan("review", "todo.md", "--revise", "--backend", "host", "--json"), scripted).wantExit(0)
	wantPieces(t, "the new plan", s.read(scenario.PlanPath), "reached in round 2")
	if s.read("todo.md") != foreign {
		t.Error("the original changed")
	}
}

func TestAskChecksCitationsAndKeepsTheCircuitBreaker(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	advice := consensus.Advice{
		Summary: "The key is missing.", FailedFixes: 3,
		Analysis:   "See `pay/charge.go:2` (`gw.Submit`) and `pay/nowhere.go:7` (`retry`).",
		References: []plan.Citation{{Path: "pay/charge.go", Line: 1, Anchor: "func Charge"}, {Path: "pay/nowhere.go", Line: 7}},
	}
	server := s.withModel(func(request modeltest.Request) modeltest.Step {
		if request.Holds("propose no fourth, and say in approach") {
			advice.Approach = &consensus.Approach{Wrong: true, Why: "No retry is safe without a key."}
		}
		return modeltest.Reply("advice", advice)
	})
	got := decode[consensus.Advice](s.ralplan("ask", "architect", "why do we bill twice?", "--backend", "anthropic", "--json").wantExit(0))
	wantPieces(t, "the analysis", got.Analysis, "`pay/charge.go:20`", "Not verified")
	if len(got.References) != 1 || got.References[0].Line != 16 || got.Approach == nil {
		t.Errorf("got %+v", got)
	}
	server.Play(scenario.Script)
	s.ralplan("ask", "analyst", scenario.Task, "--backend", "anthropic").wantExit(0).wantOutput("may have gone through")
	s.ralplan("ask", "critic", "well?").wantExit(2).wantOutput("ask architect or analyst")
}

func TestCommandLine(t *testing.T) { runScripts(t, "loop", nil) }

func TestAPlanMadeLocallyIsRevisedLocally(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	server := s.withModel(scenario.Script)
	s.ralplan(scenario.Task, "--backend", "ollama:local").wantExit(0)
	server.Play(func(request modeltest.Request) modeltest.Step {
		if request.Protocol != modeltest.Chat {
			t.Errorf("the revision went to %s", request.Model)
		}
		return modeltest.Fail(modeltest.Unauthorized)
	})
	s.ralplan("revise", "wait less").wantExit(2)
}
