package e2e

import (
	"slices"
	"strings"
	"testing"
)

func TestGateCommand(t *testing.T) {
	type verdict struct {
		Verdict, Risk string
		Reasons       []string
	}
	s := newSandbox(t)

	vague := decode[verdict](s.ralplan("gate", "--json", "결제 쪽 좀 개선해줘").wantExit(0))
	if vague.Verdict != "plan" || vague.Risk != "high" || !slices.Contains(vague.Reasons, `high risk: payments ("결제")`) {
		t.Errorf("a vague request about payments: %+v", vague)
	}

	piped := s.command("ralplan", "gate", "--json", "-")
	piped.Stdin = strings.NewReader("\ufeffPAGE_SIZEを50に変更して\r\n")
	if exact := decode[verdict](s.finish(piped).wantExit(0)); exact.Verdict != "run" || exact.Risk != "normal" {
		t.Errorf("an exact request on standard input: %+v", exact)
	}

	s.ralplan("gate", "rename", "loadAll", "to", "readAll").wantExit(0).
		wantOutput("run: concrete enough to run; normal risk", `names code ("loadAll", "readAll")`, "not worth the tokens")
	s.ralplan("gate", " ").wantExit(2).wantOutput("no request to judge")
}
