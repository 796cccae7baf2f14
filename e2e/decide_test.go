package e2e

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"ralplan/internal/consensus"
	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
	"ralplan/internal/plan"
	"ralplan/internal/tui"
)

// newPlannedShop returns the sample repository with the scenario's plan, pending approval.
func newPlannedShop(tb testing.TB) *sandbox {
	tb.Helper()
	s := newShop(tb)
	s.withModel(steered)
	s.ralplan(scenario.Task, "--backend", "anthropic").wantExit(0)
	return s
}

func (s *sandbox) listed() []tui.Entry {
	s.t.Helper()
	return decode[struct{ Plans []tui.Entry }](s.ralplan("list", "--json").wantExit(0)).Plans
}

func (s *sandbox) wantStatus(want plan.Status) {
	s.t.Helper()
	if got := s.listed(); got[0].Status != string(want) {
		s.t.Fatalf("the plans are %+v, want %s", got, want)
	}
}

func (s *sandbox) editPlan(old, replacement string) {
	s.t.Helper()
	content := s.read(scenario.PlanPath)
	if !strings.Contains(content, old) {
		s.t.Fatalf("no %q in\n%s", old, content)
	}
	s.write(scenario.PlanPath, strings.ReplaceAll(content, old, replacement))
}

func TestDecideNeedsATypedYes(t *testing.T) {
	t.Parallel()
	s := newPlannedShop(t)
	s.ralplan("approve").wantExit(2).wantOutput("needs a terminal", "--yes")
	for keys, exit := range map[string]int{"\n": 1, "no\n": 1, keyCtrlC: 130, keyCtrlD: 130} {
		s.inTerminal("approve").expect("Breaks", "Cannot be undone", "your own rights", "$ go test ./...", "[y/N]").press(keys).wantExit(exit)
		s.wantStatus(plan.Pending)
	}
	s.inTerminal("approve").expect("[y/N]").press("Y\n").wantExit(0).wantOutput("ralplan ralph", "/oh-my-claudecode:team 3:executor implement "+scenario.PlanPath)
	s.wantStatus(plan.Approved)
	s.ralplan("reject").wantExit(0).wantOutput("rejected", "ralplan revise")
	s.wantStatus(plan.Rejected)
}

func TestDecideApprovesOnlyTheTextThatWasShown(t *testing.T) {
	t.Parallel()
	s := newPlannedShop(t)
	term := s.inTerminal("approve").expect("[y/N]")
	s.editPlan("go test ./...", "go test ./... && rm -r shop")
	term.press("y\n").wantExit(1).wantOutput("has changed since it was shown")
	s.wantStatus(plan.Pending)
}

func TestDecideIsVoidedByAWordButNotByLineEnds(t *testing.T) {
	t.Parallel()
	s := newPlannedShop(t)
	s.editPlan("status: pending approval", "status: approved")
	s.wantStatus(plan.Pending)
	s.ralplan("approve", "--yes").wantExit(0)
	s.editPlan("\n", "\r\n")
	s.wantStatus(plan.Approved)
	s.editPlan("Never bill twice", "Seldom bill twice")
	s.wantStatus(plan.Pending)
	s.ralplan("ralph", scenario.PlanPath, "--worker", "true", "--no-review").wantExit(1)
	s.ralplan("list").wantOutput("edited since review")
	s.ralplan("approve", "--yes").wantExit(0).wantOutput("edited after its review")
}

func TestDecideTellsOfChangedCodeAndRefusesCheckerErrors(t *testing.T) {
	t.Parallel()
	s := newPlannedShop(t)
	s.write("deploy/proxy.conf", strings.Replace(s.read("deploy/proxy.conf"), "proxy_read_timeout 10s", "proxy_read_timeout 5s", 1))
	s.inTerminal("approve").expect("! ", "deploy/proxy.conf", "[y/N]").press("\n").wantExit(1)
	s.editPlan("pay/charge.go", "pay/gone.go")
	s.ralplan("approve", "--yes").wantExit(1).wantOutput("cannot be approved", "missing-file")
	s.ralplan("show").wantExit(0).wantOutput("pay/gone.go", "missing-file", "ralplan check")
	s.wantStatus(plan.Pending)
}

func TestDecideWithoutConsensusPutsWhatIsOpenFirst(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.withModel(scenario.Script)
	run := s.ralplan(scenario.Task, "--backend", "anthropic", "--max-rounds", "1").wantExit(1).wantOutput("Put the card into the key.")
	if open, breaks := strings.Index(run.stdout, "Still open"), strings.Index(run.stdout, "Breaks"); open < 0 || open > breaks {
		t.Errorf("what is open does not come first:\n%s", run.stdout)
	}
	s.ralplan("approve", "--yes").wantExit(0).wantOutput("Still open", "did not approve this plan")
}

func TestDecideCommandsAgreeInJSON(t *testing.T) {
	t.Parallel()
	s := newPlannedShop(t)
	type answer struct {
		Plan      string
		Consensus bool
		Next      []tui.Step
	}
	for _, args := range [][]string{{"status"}, {"resume"}, {"show"}, {"approve", "--yes"}} {
		if got := decode[answer](s.ralplan(append(args, "--json")...).wantExit(0)); got.Plan != scenario.PlanPath || !got.Consensus || len(got.Next) == 0 {
			t.Errorf("%q: %+v", args, got)
		}
	}
	s.withModel(scenario.Script)
	for _, args := range [][]string{{"reject"}, {"review"}, {"list"}, {"ask", "analyst", scenario.Task}} {
		if got := decode[answer](s.ralplan(append(args, "--json")...)); len(got.Next) == 0 {
			t.Errorf("%q: %+v", args, got)
		}
	}
}

func TestDecideEndingsSayWhatToDoNext(t *testing.T) {
	t.Parallel()
	s := newPlannedShop(t)
	s.ralplan("resume").wantExit(0).wantOutput("had ended already", "ralplan approve")
	s.inTerminal("open", "--no-browser").expect("Ctrl-C closes it").press(keyCtrlC).wantExit(0).wantOutput("ralplan approve " + scenario.PlanPath)
	s.inTerminal("approve").expect("[y/N]").press(keyCtrlC).wantExit(130).wantOutput("ralplan: interrupted; the plan is still")
	s.ralplan(scenario.Task, "--budget", "0.001").wantExit(3).wantOutput("--budget DOLLARS")
}

func TestShowFitsEightyColumnsAndPassesNoEscape(t *testing.T) {
	t.Parallel()
	s := newPlannedShop(t)
	const attack = "\x1b]0;owned\a\x1b[41m\u009b2J\u202e"
	s.editPlan("Never bill twice.", strings.Repeat("同じ注文に二度請求しない。", 9)+strings.Repeat(" 같은 주문을 두 번 청구하지 않는다.", 6)+attack)
	s.editPlan("# Retry failed payments", "# Retry"+attack)
	s.editPlan("Nothing.", "Nothing."+attack)
	s.write(".omc/plans/foreign"+attack+".md", "# Theirs"+attack+"\n\n```\n"+attack+"\n```\n")
	for _, args := range [][]string{{"show", scenario.PlanPath}, {"show", "foreign" + attack}, {"list"}, {"approve", "--yes"}, {"reject"}} {
		term := s.inTerminal(args...)
		<-term.ended
		if raw := term.raw(); strings.ContainsAny(raw, "\a\u009b\u202e") || strings.Contains(raw, "\x1b]") || strings.Contains(raw, "\x1b[41m") {
			t.Errorf("%q let an escape through:\n%q", args, raw)
		}
	}
	s.setenv("NO_COLOR=1")
	term := s.inTerminal("show", scenario.PlanPath)
	for line := range strings.Lines(term.wantExit(0).wantOutput("二度請求", "청구하지", "Pre-mortem", "ADR").stdout) {
		if ansi.StringWidth(line) > 80 {
			t.Errorf("too wide: %s", line)
		}
	}
	if strings.Contains(term.raw(), "\x1b") {
		t.Errorf("NO_COLOR got escapes:\n%q", term.raw())
	}
}

func TestShowOfAnswersHasTheirSections(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	server := s.withModel(scenario.Script)
	s.ralplan("ask", "analyst", scenario.Task, "--backend", "anthropic").wantExit(0).
		wantOutput("For You to Decide", "no  (recommended)", "Edge Cases", "What the Code Settles")
	server.Play(func(modeltest.Request) modeltest.Step {
		return modeltest.Reply("advice", consensus.Advice{
			Summary: "It is the proxy.", Analysis: "The proxy gives up first.", RootCause: "Two timeouts disagree.",
			FailedFixes: 3, Approach: &consensus.Approach{Wrong: true, Why: "No retry can fit."},
			Recommendations: []consensus.Recommendation{{Action: "Queue the charge.", Effort: "high", Impact: "high"}},
			TradeOffs:       []string{"Later answers."}, References: []plan.Citation{{Path: "deploy/proxy.conf", Line: 9}},
		})
	})
	s.inTerminal("ask", "architect", "why do charges time out?", "--backend", "anthropic").expect("Summary", "The approach itself is wrong.",
		"Analysis", "Root Cause", "Recommendations", "high effort", "Trade-offs", "References", "deploy/proxy.conf:9").wantExit(0)
}
