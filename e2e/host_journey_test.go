//go:build unix

package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
)

// scenarioWork is a command that meets the checks of one task of the scenario's plan.
func scenarioWork(task string) string {
	if task == "2" {
		return `echo 'package pay' >pay/errors.go; printf 'package pay\nimport "testing"\nfunc TestErrorClass(*testing.T) {}\n' >pay/errors_test.go`
	}
	test := map[string]string{"1": "TestChargeOnce", "3": "TestRetry"}[task]
	return fmt.Sprintf(`echo '// task %s' >>pay/charge.go; echo 'func %s(*testing.T) {}' >>pay/charge_test.go`, task, test)
}

func TestFromAVagueCommandToAFinishedBranch(t *testing.T) {
	c := newChat(t)
	c.setenv("GOFLAGS=-trimpath -vet=off") // so that the work trees share what is compiled
	c.ralplan("setup", "claude", "--user").wantExit(0)

	out, requests := c.say("ralph make payments more reliable",
		modeltest.Steps(modeltest.Use(modeltest.Tool("Write", "file_path", c.path("new.go"), "content", "x")), modeltest.Say("This needs a plan.")))
	out.wantOutput("too vague for ralph", "force:")
	wantPieces(t, "Write's result", requests[1].Results[0].Text, "ralplan: refused")

	hosted := scenario.Hosted(scenario.Task, "", scenario.Script)
	out, _ = c.say("/ralplan "+scenario.Task, func(r modeltest.Request) modeltest.Step {
		if slices.Contains(r.Tools, "Agent") {
			r.Results = r.Results[1:] // less the refused Write
		}
		return hosted(r)
	})
	out.wantOutput(scenario.Draft().Breaks, "Type approve")
	c.wantAgreedOn("claude")
	if _, requests = c.say("ralph go", saying("")); len(requests) > 0 {
		t.Error("a command to ralph reached the model before the approval")
	}

	c.say("approve", saying("Approved."))
	named, workers, started := regexp.MustCompile("they mean `(.*?)`"), works("claude", scenarioWork), false
	_, requests = c.say("ralph", func(r modeltest.Request) modeltest.Step {
		command := named.FindSubmatch(r.Body)
		switch {
		case !slices.Contains(r.Tools, "Agent"):
			return workers(r)
		case started || command == nil:
			return modeltest.Say("Done.")
		}
		started = true
		return modeltest.Use(modeltest.Tool("Bash", "command", string(command[1]), "timeout", 290_000))
	})
	const branch = "ralplan/retry-failed-payments"
	results := requests[len(requests)-1].Results
	if last := results[len(results)-1]; last.IsError || !strings.Contains(last.Text, branch) {
		t.Fatalf("the execution gave %+v", last)
	}
	p := &project{sandbox: c.sandbox}
	p.wantSame("commits", p.git("rev-list", "--count", "main.."+branch), "3")
	p.wantSame("files", p.git("diff", "--name-only", "main", branch), "pay/charge.go pay/charge_test.go pay/errors.go pay/errors_test.go")
	p.wantSame("the checkout", p.git("status", "--short"), "?? .omc/")
}
