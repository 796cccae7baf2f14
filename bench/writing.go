package main

import (
	"fmt"
	"strings"

	"ralplan/internal/consensus"
	"ralplan/internal/plan"
)

// What the model writes, in bytes of markdown. Every contender gets the same
// words; one that takes them as JSON pays for that form.
const (
	planSize     = 12 << 10
	reviewSize   = 5 << 10
	revisionSize = 2 << 10
	analysisSize = 2 << 10
)

// lastWords end every version of the plan.
const lastWords = "Add a queue if long outages prove common."

// ending closes Task 1 in one round's version, and is what the next round edits.
func ending(round int) string { return fmt.Sprintf("This is version %d of the task.", round) }

// prose is size bytes of sentences that occur nowhere else.
func prose(topic string, size int) string {
	var text strings.Builder
	for i := 1; text.Len() < size; i++ {
		fmt.Fprintf(&text, "Point %d of %s: a timeout gets one more attempt under the same key. ", i, topic)
	}
	return strings.TrimSpace(text.String()[:size-1]) + "."
}

// paragraphs is prose with a break every 500 bytes.
func paragraphs(topic string, size int) string {
	const length = 500
	var parts []string
	for ; size > length+2; size -= length + 2 {
		parts = append(parts, prose(fmt.Sprintf("%s, part %d", topic, len(parts)+1), length))
	}
	return strings.Join(append(parts, prose(topic, size)), "\n\n")
}

func list(topic string, n int) []string {
	items := make([]string, n)
	for i := range items {
		items[i] = prose(fmt.Sprint(topic, " ", i+1), 110)
	}
	return items
}

func citation(file string) plan.Citation {
	return plan.Citation{Path: sourcePath(file), Line: 4, Anchor: "func " + functionName(file, 0)}
}

// draft is the plan of round 1, which passes the checker in deliberate mode.
func draft() plan.Draft {
	risks := func(topic string) (risks []plan.Risk) {
		for _, text := range list(topic, 3) {
			risks = append(risks, plan.Risk{Risk: text, Mitigation: prose("mitigating "+topic, 110)})
		}
		return risks
	}
	d := plan.Draft{
		Title: "Retry failed payments", Breaks: prose("what breaks", 200), Irreversible: "Nothing.",
		Context:    citation("charge").String() + " calls the gateway once.\n\n",
		Objectives: list("objective", 2), Principles: list("principle", 3), Drivers: list("driver", 3),
		Options: []plan.Option{
			{Name: "Retry in the request", Chosen: true, Pros: list("gain", 2), Cons: list("loss", 2)},
			{Name: "Queue and retry later", Pros: list("queue gain", 2), Cons: list("queue loss", 2)},
		},
		MustHave: list("guardrail", 2), MustNotHave: list("ban", 2), Risks: risks("risk"), PreMortem: risks("failure"),
		TestPlan: &plan.TestPlan{
			Unit: prose("unit tests", 110), Integration: prose("integration tests", 110),
			EndToEnd: prose("checkout tests", 110), Observability: prose("logs", 110),
		},
		Verification: plan.Verification{Criteria: []plan.Criterion{{DoneWhen: "The suite passes.", Run: "go test ./..."}}, Rollback: "Revert the commits."},
		WhyChosen:    prose("the choice", 200), Consequences: prose("what follows", 200), FollowUps: lastWords,
	}
	for i, file := range []string{"charge", "gateway", "store"} {
		d.Tasks = append(d.Tasks, plan.Task{
			ID: i + 1, Title: "Retry in the " + file, Work: paragraphs(file, 1200), OnError: prose(file+" errors", 200),
			Files: []plan.File{
				{Action: plan.EditFile, Citation: citation(file)},
				{Action: plan.CreateFile, Citation: plan.Citation{Path: sourcePath(file + "_test")}},
			},
			Criteria: []plan.Criterion{{DoneWhen: prose(file+" tests", 110), Run: fmt.Sprintf("go test -v ./src | grep -e '--- PASS: TestRetry%d'", i+1)}},
		})
	}
	d.Tasks[0].Work += "\n\n" + ending(1)
	d.Context += paragraphs("the context", planSize-len(d.Render()))
	return d
}

// revision is the edit that makes a round's version of the plan.
func revision(round int) plan.Edit {
	return plan.Edit{Section: "Task 1", Find: ending(round - 1), Replace: paragraphs(fmt.Sprint("revision ", round), revisionSize) + "\n\n" + ending(round)}
}

// analysis is a turn that OMC's frugal variant does not have. Ours is charged for it.
func analysis() consensus.Analysis {
	var a consensus.Analysis
	const entries = 4
	for i := range entries {
		a.Facts = append(a.Facts, prose(fmt.Sprint("fact ", i+1), analysisSize/entries/2))
		a.Gaps = append(a.Gaps, consensus.Gap{Area: consensus.Areas[i], Gap: prose(fmt.Sprint("gap ", i+1), analysisSize/entries/2)})
	}
	return a
}
