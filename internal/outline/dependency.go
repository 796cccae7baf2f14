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
	rest = strings.NewReplacer("tasks ", "task ", "steps ", "step ", "phases ", "phase ", "*", "", "`", "", "#", "", "no.", "").Replace(rest)
	for {
		rest = strings.TrimLeft(rest, " :,、+&/・")
		rest = strings.TrimLeft(rest[words().Joiner.prefix(rest):], " ")
		n, found := unitNumbering(rest, rest)
		if !found {
			number := taskNumber().FindString(rest)
			if number == "" || !strings.ContainsAny(number, "0123456789") {
				return all, weight(firstClause(rest)) > 1 && strings.IndexFunc(rest, isSign) != 0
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
	byID  map[string][]*Task
	units map[string]bool
}

func indexTasks(tasks []*Task) taskIndex {
	x := taskIndex{map[string][]*Task{}, map[string]bool{}}
	for _, task := range tasks {
		x.byID[task.ID], x.units[task.unit] = append(x.byID[task.ID], task), true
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
