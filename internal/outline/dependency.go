package outline

import (
	"slices"
	"strconv"
	"strings"
)

func isDependsLabel(label string) bool {
	label = strings.TrimFunc(fold(label), isSign)
	length := words().Depends.prefix(label)
	// "Depends on" and "依存タスク" are labels; "Dependency injection" and "Depended on by" are not.
	return length > 0 && words().Lookalike.prefix(label) == 0 && (length == len(label) || !isLatin(label[0]) && weight(label[length:]) <= 2)
}

// leadingTasks returns the tasks listed at the start of value. Prose ends the
// list, since "none; blocks Task 3" names no dependency. Prose that runs
// straight on, as in "Task 3 needs this", may turn the meaning round.
func leadingTasks(value string) (all []numbering, runsOn bool) {
	rest := brackets().ReplaceAllStringFunc(fold(value[:min(len(value), 400)]), func(aside string) string {
		switch inner := aside[1 : len(aside)-1]; {
		case aside[0] == '[':
			return inner
		case inner != "" && strings.Trim(inner, "一二三四五六七八九十") == "":
			return " " + canonicalID(inner) + " "
		}
		return " "
	})
	rest = strings.ReplaceAll(plainOrder.Replace(rest), "#", "")
	rest = strings.TrimLeft(rest, " :")
	rest = rest[words().Awaits.prefix(rest):]
	for {
		rest = strings.TrimLeft(rest, " :,、+&/・")
		rest = strings.TrimLeft(rest[words().Joiner.prefix(rest):], " ")
		n, found := unitNumbering(rest, rest)
		if !found {
			number := taskNumber().FindString(rest)
			if number == "" || !strings.ContainsAny(number, "0123456789") {
				clause := firstClause(rest)
				return all, weight(clause) > 1 && weight(words().Particle.strip(words().Completed.strip(clause))) > 0 && strings.IndexFunc(rest, isSign) != 0
			}
			if n = (numbering{id: canonicalID(number), name: number}); len(all) > 0 && !all[len(all)-1].loose {
				n.unit = all[len(all)-1].unit
			}
		}
		rest = rest[len(n.name):]
		// "2 new packages" counts something else.
		if after := strings.TrimLeft(rest, " "); n.unit == "" && after != "" && isLatin(after[0]) && words().Joiner.prefix(after) == 0 {
			return all, false
		}
		all = append(all, n)
	}
}

// taskIndex finds tasks by their number.
type taskIndex struct {
	byID   map[string][]*Task
	units  map[string]bool
	dotted bool // some are numbered like "3.1"
}

func indexTasks(tasks []*Task) taskIndex {
	x := taskIndex{byID: map[string][]*Task{}, units: map[string]bool{}}
	for _, task := range tasks {
		x.byID[task.ID], x.units[task.unit] = append(x.byID[task.ID], task), true
		x.dotted = x.dotted || strings.Contains(task.ID, ".")
	}
	return x
}

// maxNamesakes bounds the search among tasks that share a number.
const maxNamesakes = 64

// find returns the one task that n can mean, as seen from another, or nil.
func (x taskIndex) find(n numbering, from *Task) *Task {
	namesakes := x.byID[n.id]
	if len(namesakes) == 0 && n.unit == "t" && !x.units["t"] {
		n.unit, namesakes = "", x.byID[strings.TrimPrefix(n.id, "T")]
	}
	if len(namesakes) > maxNamesakes {
		return nil
	}
	found := slices.DeleteFunc(slices.Clone(namesakes), func(t *Task) bool {
		return n.unit != "" && t.unit != n.unit && (x.units[n.unit] || t.unit != "" && isLatin(t.unit[0]) == isLatin(n.unit[0]))
	})
	if len(found) > 1 && from != nil {
		found = slices.DeleteFunc(found, func(t *Task) bool { return t.Parent != from.Parent })
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// lacks reports whether n would be one of the tasks, if the plan had that many.
// A long or dotted number may be an issue or a version.
func (x taskIndex) lacks(n numbering) bool {
	if x.byID[n.id] != nil {
		return false
	}
	if n.unit != "" && x.units[n.unit] {
		return true
	}
	return (len(n.id) <= 2 || x.dotted && strings.Count(n.id, ".") == 1 && len(n.id) <= 4) && (n.unit == "" || !isLatin(n.unit[0]) || !n.loose && x.units[""])
}

// isBeyond reports whether n is written just as the tasks are, with a whole number that none has.
func (x taskIndex) isBeyond(n numbering) bool {
	number, _ := strconv.Atoi(n.id)
	return number > 0 && n.unit != "" && !n.loose && (x.units[n.unit] || len(x.units) == 1 && x.units[""]) && x.lacks(n)
}

// expandRanges reads "Phase 0-5" as six phases, unless the plan numbers its tasks that way.
func (x taskIndex) expandRanges(numbers []numbering) []numbering {
	var all []numbering
	for _, n := range numbers {
		first, last, _ := strings.Cut(n.id, "-")
		from, _ := strconv.Atoi(first)
		to, _ := strconv.Atoi(last)
		if x.byID[n.id] != nil || x.byID[first] == nil || x.byID[last] == nil || to <= from {
			all = append(all, n)
			continue
		}
		for id := from; id <= to; id++ {
			n.id = strconv.Itoa(id)
			n.name = strings.TrimSpace(n.unit + " " + n.id)
			all = append(all, n)
		}
	}
	return all
}
