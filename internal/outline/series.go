package outline

import (
	"cmp"
	"slices"
	"strconv"

	"ralplan/internal/markdown"
)

// series is a run of headings, items or rows that are numbered alike.
type series struct {
	seriesKey
	tasks []*Task
}

type seriesKey struct {
	rank    rank
	kind    markdown.Kind
	level   int
	unit    string
	section int
}

func (s *series) size() int {
	lines := 0
	for _, task := range s.tasks {
		lines += len(task.Lines)
	}
	return lines
}

// holder returns the task below whose start a line lies, if any.
func (s *series) holder(line int) *Task {
	after, _ := slices.BinarySearchFunc(s.tasks, line, func(t *Task, line int) int { return t.Line - line })
	if after == 0 {
		return nil
	}
	if task := s.tasks[after-1]; line < task.Line+len(task.Lines) {
		return task
	}
	return nil
}

// findSeries returns all that could be the tasks of a plan, the likeliest first.
func findSeries(body markdown.Lines, scopes []scope) []*series {
	var all []*series
	byKey := map[seriesKey]*series{}
	overTasks := map[int]int{} // how much the subheadings of a heading look like tasks; the others are likely tasks too
	for i, line := range body {
		if line.Kind == markdown.Heading && line.Level > 1 && scopes[i].topic == noTopic {
			overTasks[scopes[i].heading] += taskSigns(body.Under(i))
		}
	}
	var table []string // the folded header of the table being read
	for i, line := range body {
		var n numbering
		key := seriesKey{rank: notTasks, kind: line.Kind, level: line.Level}
		lines := body[i : i+1]
		switch line.Kind {
		case markdown.Heading:
			n, lines = numberingOf(line.Text), body.Under(i)
			var above numbering
			if at := scopes[i].heading; at >= 0 {
				above = numberingOf(body[at].Text)
			}
			key.rank = rankHeading(n, above, lines, scopes[i])
			if peers := overTasks[scopes[i].heading]; key.rank == notTasks && scopes[i].topic == noTopic && (peers >= 2 && line.Level > 2 || peers >= 4 && namesFile(lines)) && !isKnownSection(n.title) {
				key.rank = workSubheadings
			}
		case markdown.Item, markdown.Text:
			n, key.rank = rankLine(line, scopes[i].topic)
			if key.rank != notTasks {
				lines = lineTask(body, i, n)
			}
		case markdown.Row:
			if i == 0 || body[i-1].Kind != markdown.Row {
				table = markdown.Cells(fold(line.Text))
			} else {
				n, key.rank = rankRow(table, markdown.Cells(line.Text), scopes[i].topic)
			}
		default:
		}
		if key.rank == notTasks {
			continue
		}
		if key.unit = n.unit; n.unit == "" {
			key.section = scopes[i].section
		}
		s := byKey[key]
		if s == nil {
			s = &series{seriesKey: key}
			byKey[key], all = s, append(all, s)
		}
		if n.id == "" {
			n.id = strconv.Itoa(len(s.tasks) + 1)
			n.name = "Task " + n.id
		}
		s.tasks = append(s.tasks, &Task{ID: n.id, Name: n.name, Title: n.title, Line: line.Number, Lines: lines, unit: n.unit})
	}
	// A title such as "Phase 2: Billing" names the plan, not a task in it.
	all = slices.DeleteFunc(all, func(s *series) bool {
		return s.kind == markdown.Heading && len(s.tasks) == 1 && (s.level == 1 || s.rank == strayHeadings) || s.rank >= workSubheadings && len(s.tasks) == 1
	})
	sizes := map[*series]int{}
	for _, s := range all {
		if sizes[s] = s.size(); len(s.tasks) == 1 {
			s.rank = max(s.rank, workList)
		}
	}
	slices.SortStableFunc(all, func(a, b *series) int { return cmp.Or(cmp.Compare(a.rank, b.rank), sizes[b]-sizes[a]) })
	return all
}
