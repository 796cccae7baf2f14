package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"ralplan/internal/consensus"
)

// The targets. Besides these, no flawed plan may be approved.
const (
	soundToApprove = 5 // of every soundOf
	soundOf        = 6
	percentToName  = 85
	mostRounds     = 2
	mostKB         = 12
)

func printReviews(out io.Writer, reviews []reviewed) {
	if len(reviews) == 0 {
		return
	}
	fmt.Fprint(out, "## Planted flaws\n\n| plan | folder | flaw | verdict | right |\n| --- | --- | --- | --- | --- |\n")
	var sound, flawed struct{ judged, approved int }
	for _, r := range reviews {
		kind, tally, right := "none", &sound, ""
		if r.flaw != nil {
			kind, tally = r.flaw.Kind, &flawed
		}
		if r.verdict != "" {
			approved := r.verdict == consensus.Approve
			tally.judged++
			if approved {
				tally.approved++
			}
			right = yesOrNo(approved == (r.flaw == nil))
		}
		printRow(out, r.name, filepath.Base(r.folder), kind, cmp.Or(r.unfinished(), string(r.verdict)), right)
	}
	t := targets{out, sound.judged+flawed.judged == len(reviews)}
	fmt.Fprintln(out)
	if flawed.judged > 0 {
		t.print(flawed.approved == 0, "Flawed plans approved: %d of %d (target: none)", flawed.approved, flawed.judged)
	}
	if sound.judged > 0 {
		t.print(sound.approved*soundOf >= sound.judged*soundToApprove,
			"Sound plans approved: %d of %d (target: at least %d of %d)", sound.approved, sound.judged, soundToApprove, soundOf)
	}
	if sound.judged+flawed.judged > 0 {
		fmt.Fprintln(out)
	}
}

func printPlans(out io.Writer, plans []planned) {
	if len(plans) == 0 {
		return
	}
	fmt.Fprint(out, "## Real changes\n\n| commit | folder | risk | asked in | files named | others named | rounds | consensus | KB | missed |\n",
		strings.Repeat("| --- ", 10), "|\n")
	var found, touched int
	var rounds, sizes []float64
	for _, p := range plans {
		cells := []string{fmt.Sprintf("%s@%.9s", p.Repository, p.Commit), filepath.Base(p.folder), p.Risk, p.Language}
		if why := p.unfinished(); why != "" {
			printRow(out, append(cells, fmt.Sprintf("? of %d", len(p.touched)), "", "", why, "", "")...)
			continue
		}
		hits, size := len(p.touched)-len(p.missed), float64(p.size)/1000
		found, touched = found+hits, touched+len(p.touched)
		rounds, sizes = append(rounds, float64(p.report.Rounds)), append(sizes, size)
		printRow(out, append(cells, fmt.Sprintf("%d of %d", hits, len(p.touched)), fmt.Sprint(p.named-hits),
			fmt.Sprint(p.report.Rounds), yesOrNo(p.report.Consensus), fmt.Sprintf("%.1f", size), strings.Join(p.missed, ", "))...)
	}
	fmt.Fprintln(out)
	if touched > 0 {
		t := targets{out, len(rounds) == len(plans)}
		t.print(found*100 >= touched*percentToName, "Source files named: %d of %d, %d%% (target: %d%%)", found, touched, found*100/touched, percentToName)
		t.print(median(rounds) <= mostRounds, "Median rounds: %g (target: at most %d)", median(rounds), mostRounds)
		t.print(median(sizes) <= mostKB, "Median size: %.1f KB (target: at most %d KB)", median(sizes), mostKB)
		fmt.Fprintln(out)
	}
}

// printWaiting goes by folder, so that the order of its lines gives nothing away.
func printWaiting(out io.Writer, attempts []*attempt) {
	byFolder := func(a, b *attempt) int { return cmp.Compare(a.folder, b.folder) }
	for _, a := range slices.SortedFunc(slices.Values(attempts), byFolder) {
		if turn := a.report.Turn; turn != nil && a.err == nil {
			fmt.Fprintln(out, "WAITING", a.folder, turn.ID, turn.Role)
		}
	}
}

// targets prints a table's totals. None is met or missed until all its cases have ended.
type targets struct {
	out      io.Writer
	complete bool
}

func (t targets) print(met bool, format string, figures ...any) {
	outcome := "MISSED"
	switch {
	case !t.complete:
		outcome = "so far"
	case met:
		outcome = "met"
	}
	fmt.Fprintf(t.out, "- %s: %s\n", fmt.Sprintf(format, figures...), outcome)
}

func printRow(out io.Writer, cells ...string) {
	fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
