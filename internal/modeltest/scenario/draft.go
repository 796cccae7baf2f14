package scenario

import "ralplan/internal/plan"

// Draft is the plan of round 1. It passes the checker in deliberate mode.
func Draft() plan.Draft {
	charge := plan.File{Action: plan.EditFile, Citation: plan.Citation{Path: "pay/charge.go", Line: 16, Anchor: "func Charge"}}
	file := func(action plan.Action, path string) plan.File {
		return plan.File{Action: action, Citation: plan.Citation{Path: path}}
	}
	tested := func(doneWhen, test string) []plan.Criterion {
		return []plan.Criterion{{DoneWhen: doneWhen, Run: "go test -v ./pay | grep -e '--- PASS: " + test + "'"}}
	}
	return plan.Draft{
		Title:        "Retry failed payments",
		Breaks:       "When the gateway is down, checkout fails after up to 7 s instead of 3 s.",
		Irreversible: "Nothing.",
		Context:      "`pay/charge.go:16` (`func Charge`) calls the gateway once. The proxy waits 10 s: `deploy/proxy.conf:9` (`proxy_read_timeout`).",
		Objectives:   []string{"An order survives one gateway timeout, and is billed once."},
		Principles:   []string{"Never bill twice.", "Retry only what can succeed.", "Add no infrastructure."},
		Drivers:      []string{"Risk of a double charge.", "Checkout latency.", "Cost of operation."},
		Options: []plan.Option{
			{Name: "Retry in the request", Chosen: true, Pros: []string{"The customer gets a final answer."}, Cons: []string{"Does not outlast a long outage."}},
			{Name: "Queue and retry later", Pros: []string{"Outlasts long outages."}, Cons: []string{"Needs a worker and a new order status."}},
		},
		MustHave:    []string{"One key for all the attempts of a charge."},
		MustNotHave: []string{"A retry of a refund."},
		Tasks: []plan.Task{{
			ID: 1, Title: "Send an idempotency key", Files: []plan.File{charge, file(plan.EditFile, "pay/charge_test.go")},
			Work: "Pass the order id as the key.", OnError: "An order with no id is refused.",
			Criteria: tested("Two calls for one order make one charge.", "TestChargeOnce"),
		}, {
			ID: 2, Title: "Tell passing errors from final ones", Files: []plan.File{file(plan.CreateFile, "pay/errors.go"), file(plan.CreateFile, "pay/errors_test.go")},
			Work: "Timeouts, 429 and 5xx answers are passing.", OnError: "An unknown error counts as final.",
			Criteria: tested("A decline is final and a timeout is not.", "TestErrorClass"),
		}, {
			ID: 3, Title: "Retry once", Files: []plan.File{charge, file(plan.EditFile, "pay/charge_test.go")}, DependsOn: []int{1, 2},
			Work: "Make a second attempt after a passing error, within 1 s.", OnError: "Return the last error.",
			Criteria: tested("A timeout and a success make one charge.", "TestRetry"),
		}},
		Risks: []plan.Risk{{Risk: "Retries double the load on a struggling gateway.", Mitigation: "Two attempts at most."}},
		PreMortem: []plan.Risk{
			{Risk: "A timed-out charge had succeeded, and the retry bills again.", Mitigation: "Task 1 lands first."},
			{Risk: "Checkout outlasts the proxy.", Mitigation: "Two attempts and the wait total 7 s of its 10."},
			{Risk: "A new kind of decline is retried.", Mitigation: "Unknown errors are final."},
		},
		TestPlan: &plan.TestPlan{
			Unit: "The classes of error.", Integration: "A charge against a gateway that times out once.",
			EndToEnd: "The checkout tests, unchanged.", Observability: "A log line for each attempt.",
		},
		Verification: plan.Verification{
			Criteria: []plan.Criterion{{DoneWhen: "The whole suite passes.", Run: "go test ./..."}},
			Rollback: "Revert the commits; no data changes.",
		},
		WhyChosen: "It removes the common failure with nothing new to run.", Consequences: "Long outages still fail orders.",
		FollowUps: "Add a queue if long outages prove common.",
	}
}
