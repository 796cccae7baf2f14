package consensus

import "slices"

// Ending is why the loop stopped.
type Ending string

// The endings. Only Agreed is consensus.
const (
	Agreed      Ending = "agreed"
	OutOfRounds Ending = "out of rounds"
	Circling    Ending = "circling" // the plan returned to an earlier version
	Skipped     Ending = "review skipped"
	Answered    Ending = "answered"
)

func (s *State) end(ending Ending) { s.Phase, s.Ending = Done, ending }

// Offer is the text to put before the approver, with the findings that bear on it.
type Offer struct {
	Version
	Findings []Finding
}

// Reviewed reports whether the reviewers have judged the text.
func (o Offer) Reviewed() bool { return o.Verdict != "" }

// Blockers returns what is still open against the text.
func (o Offer) Blockers() []Finding { return blockers(o.Findings) }

// weight orders offers: fewer and lighter blockers weigh less. A critical
// finding counts as two major ones, and so does a rejection.
func (o Offer) weight() int {
	weight := 0
	if o.Verdict == Reject {
		weight = 2
	}
	for _, blocker := range o.Blockers() {
		weight += map[Severity]int{Critical: 2, Major: 1}[blocker.Severity]
	}
	return weight
}

// Best returns the best text so far: the agreed one, else the reviewed one that
// weighs least (the later on a tie), else the last draft. It returns false
// before there is any text.
func (s *State) Best() (Offer, bool) {
	if s.Draft == nil {
		return Offer{}, false
	}
	best := Offer{Version: Version{Checked: *s.Draft, Round: s.Round}}
	for _, version := range s.Versions {
		offer := Offer{Version: version, Findings: s.findingsOn(version)}
		if offer.Reviewed() && (!best.Reviewed() || offer.weight() <= best.weight()) {
			best = offer
		}
	}
	return best, true
}

// findingsOn returns the findings as they bear on a version. A later fix is not
// in its text, and a later blocker counts against it if the text at fault is.
func (s *State) findingsOn(version Version) []Finding {
	var findings []Finding
	for _, f := range s.Findings {
		if f.Round > version.Round {
			at := slices.IndexFunc(s.Versions, func(v Version) bool { return v.Round == f.Round })
			dismissed := f.ClosedIn > 0 && !f.stands(Fixed)
			if dismissed || !sameAt(f.Place, version.Body, s.Versions[at].Body) {
				continue
			}
		}
		if f.ClosedIn > version.Round {
			f.ClosedIn = 0
		}
		findings = append(findings, f)
	}
	return findings
}
