// Package scenario scripts a two-round run on the sample repository: the
// Architect finds one blocker, the Planner fixes it, and the Critic approves.
package scenario

import (
	"ralplan/internal/consensus"
	"ralplan/internal/modeltest"
	"ralplan/internal/plan"
)

// The request, and where its plan is saved.
const (
	Task     = "add retry for failed payments"
	PlanPath = ".omc/plans/retry-failed-payments.md"
	// Fix is the text that round 2 adds to the plan.
	Fix = "Derive the key from the order id and a hash of the card token."
)

// Script plays every role. The Analyst and, in round 1, the Architect look
// something up before they reply.
func Script(request modeltest.Request) modeltest.Step {
	role, round := request.Turn()
	switch {
	case request.Steps == 0 && role == "analyst":
		return modeltest.Use(modeltest.Tool("read", "path", "docs/gateway.md"), modeltest.Tool("symbol", "name", "Charge"))
	case request.Steps == 0 && role == "architect" && round == 1:
		return modeltest.Use(modeltest.Tool("search", "pattern", "another card"))
	}
	return modeltest.Reply(role, Reply(role, round))
}

// Reply is what a role answers in a round, ready to be marshalled.
func Reply(role string, round int) any {
	switch consensus.Role(role) {
	case consensus.Analyst:
		return Analysis()
	case consensus.Planner:
		return Proposal(round)
	case consensus.Architect:
		return Critique(round)
	default:
		return Judgement(round)
	}
}

// Analysis has one gap and one question.
func Analysis() consensus.Analysis {
	return consensus.Analysis{
		Facts:     []string{"Renewals also charge: `billing/renew.go:31` (`var collect`)."},
		Gaps:      []consensus.Gap{{Area: "edge case", Gap: "A request that timed out may have gone through."}},
		Questions: []consensus.Question{{Question: "Should declined cards be retried?", Options: []string{"no", "once"}, Recommended: "no"}},
	}
}

// Proposal is the whole plan in round 1, and the fix afterwards.
func Proposal(round int) consensus.Proposal {
	if round == 1 {
		draft := Draft()
		return consensus.Proposal{Plan: &draft, Gaps: []consensus.Coverage{{Gap: "G1", Where: "Task 1"}}}
	}
	return consensus.Proposal{
		Edits:     []plan.Edit{{Section: "Task 1", Find: "Pass the order id as the key.", Replace: Fix}},
		Responses: []consensus.Response{{Finding: "A1", Stance: consensus.Fixed}},
	}
}

// Critique raises A1 in round 1, and closes it afterwards.
func Critique(round int) consensus.Critique {
	if round > 1 {
		return consensus.Critique{Closed: []consensus.Closure{{Finding: "A1", Reason: "A second card now gets a new key."}}}
	}
	return consensus.Critique{
		Objection: "Most outages last longer than 7 s, and only a queue survives them.",
		Tension:   "Each added attempt saves orders and slows checkout.",
		Findings: []consensus.Raised{{
			Place: "Task 1", Severity: consensus.Critical,
			Problem:  "A second card gets the first card's decline.",
			Cause:    "The gateway remembers a decline under its key, and the key is the order id alone.",
			Evidence: []plan.Citation{{Path: "shop/checkout.go", Line: 30, Anchor: "another card"}},
			Fix:      "Put the card into the key.",
		}},
	}
}

// Judgement sends round 1 back with a note, and approves afterwards.
func Judgement(round int) consensus.Judgement {
	if round > 1 {
		return consensus.Judgement{Verdict: consensus.Approve, Reason: "The key now follows the card."}
	}
	return consensus.Judgement{Verdict: consensus.Iterate, Reason: "A1 stands.", Findings: []consensus.Raised{{
		Place: "Task 3", Severity: consensus.Minor, Problem: "The tests would sleep.", Fix: "Inject the wait.",
	}}}
}
