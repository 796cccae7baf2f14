package main

import (
	"runtime"
	"testing"
)

// Requests and tokens do not depend on the machine, so a change that spoils the
// shared cache, or stops handing evidence over, shows here.
func TestTheSmallCaseCostsAThirdOfTheBaseline(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the benchmark runs on Linux alone")
	}
	const baselineRequests, baselineCost = 36, 302_000
	l, err := newLab(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer l.remove()
	r, err := measure(t.Context(), l, contender{"anthropic", enterBackend("anthropic")}, small(), 1)
	if err != nil {
		t.Fatal(err)
	}
	if len(r.bill) > baselineRequests/3 || r.bill.cost() > baselineCost/3.0 {
		t.Errorf("%d requests cost %.0f: %+v", len(r.bill), r.bill.cost(), r.bill)
	}
}

func TestTheModelWritesAsMuchAsItClaims(t *testing.T) {
	near := func(name string, got, want int) {
		if got < want*99/100 || got > want*102/100 {
			t.Errorf("%s has %d bytes, want %d", name, got, want)
		}
	}
	near("the plan", len(draft().Render()), planSize)
	near("a revision", len(revision(2).Replace), revisionSize)
	for _, role := range loop[1:] {
		near("a review", len(large().review(turn{role, 3}).markdown()), reviewSize)
	}
}

func TestTheLargeCaseNeedsEveryFile(t *testing.T) {
	w, needed := large(), map[string]bool{}
	for round := 1; round <= w.rounds; round++ {
		for _, role := range loop {
			for _, batch := range w.needs(turn{role, round}) {
				for _, n := range batch {
					needed[n.file] = true
				}
			}
		}
	}
	for _, file := range w.files {
		if !needed[file] {
			t.Errorf("no turn needs %s", file)
		}
	}
}
