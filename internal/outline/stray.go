package outline

import (
	"slices"
	"strconv"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/plan"
	"ralplan/internal/text"
)

var strayLine = text.Pattern(`(?:\b[Ll]ines?\s?|\bL|라인\s?|行号\s?)(\d{1,9})(?:\s?(?:[-–~〜]|to|through)\s?L?(\d{1,9}))?|(\d{1,9})(?:\s?[-–~〜到至]\s?(\d{1,9}))?\s?(?:行|행|번째\s?(?:줄|라인)|번\s?(?:줄|라인)|줄|라인)`)

// readStrayLines gives a line number that does not follow its path, as in "line
// 90 of a.go", to the nearest file: in that line of the plan, whose mentions
// start at first, or else the last that its task named.
func (o *Outline) readStrayLines(line markdown.Line, task *Task, objects []object, first int) {
	if !line.Prose() || !strings.ContainsAny(line.Raw, "0123456789") ||
		!containsAny(line.Raw, "ine", "L", "行", "행", "줄", "라인") {
		return
	}
	text, candidates := markdown.WithoutCode(line.Raw), o.Mentions[first:]
	for _, match := range strayLine().FindAllStringSubmatchIndex(text, maxRuns) {
		at := plan.Range{Start: match[0], End: match[1]}
		if slices.ContainsFunc(objects, func(o object) bool { return o.at.Start < at.End && at.Start < o.at.End }) {
			continue
		}
		file, found := o.fileOf(text, at, candidates, task, first)
		if !found {
			continue
		}
		if match[2] < 0 {
			match = match[4:]
		}
		if file.Row == line.Number && file.At.End <= at.Start && at.Start-file.At.End < maxTerm/2 {
			at.Start = file.At.Start
		}
		cited := plan.Citation{Path: file.Path}
		cited.Line, _ = strconv.Atoi(text[match[2]:match[3]])
		if match[4] >= 0 {
			cited.To, _ = strconv.Atoi(text[match[4]:match[5]])
		}
		o.Mentions = append(o.Mentions, Mention{Reference: plan.Reference{Citation: cited}, Row: line.Number, Task: task, Near: near(line.Raw, objects, at), Guessed: true})
	}
}

func (o *Outline) fileOf(text string, at plan.Range, inLine []Mention, task *Task, first int) (Mention, bool) {
	var before, after *Mention
	for i, m := range inLine {
		switch {
		case isCompound(SymbolOf(m.Path)): // `pay.Charge` is no file
		case m.At.End <= at.Start:
			before = &inLine[i]
		case after == nil:
			after = &inLine[i]
		}
	}
	if after != nil && after.At.Start >= at.End && words().Inside.is(strings.Trim(text[at.End:after.At.Start], " `")) {
		return *after, true
	}
	if before != nil {
		return *before, task != nil || weight(text[before.At.End:at.Start]) <= 5
	}
	if after != nil {
		return *after, task != nil && after.At.Start >= at.End
	}
	if first > 0 && task != nil && o.Mentions[first-1].Task == task {
		return o.Mentions[first-1], true
	}
	return Mention{}, false
}

// near returns the one symbol of a line, if it stands a few words from a place and in the same sentence.
func near(line string, objects []object, at plan.Range) string {
	if len(objects) > maxRuns {
		return ""
	}
	symbol := ""
	for _, o := range objects {
		start, end := min(o.at.End, at.End), max(o.at.Start, at.Start)
		if o.symbol == "" || start > end || end-start > 48 {
			continue
		}
		if between := line[start:end]; len(sentences(between)) == 1 && weight(between) <= 5 && !strings.Contains(between, "`") {
			if symbol != "" {
				return ""
			}
			symbol = o.symbol
		}
	}
	return symbol
}
