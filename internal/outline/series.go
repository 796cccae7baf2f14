package outline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ralplan/internal/markdown"
)

// rank says how surely a series is the plan's tasks; the lowest wins.
type rank int

const (
	unitHeadings       rank = iota // "### Phase 1"
	looseHeadings                  // "### M1", in a section of tasks or work
	numberedHeadings               // "### 1.", in a section of tasks
	unitLines                      // "**Step 1**", "- [ ] T001"
	strayLooseHeadings             // "## M1", in no such section
	checklistHeadings              // "## 1.", over checkboxes
	plainHeadings                  // any subheading of a section of tasks
	taskList                       // a list or table in a section of tasks
	workHeadings                   // "### 1.", in a section that may hold tasks
	asideHeadings                  // "### Phase 1", in a section about something else
	workList                       // a numbered list in a section that may hold tasks
	taskBullets                    // plain bullets in a section of tasks
	strayHeadings                  // "## 1.", with no topic
	strayList                      // checkboxes or a numbered list under no topic
	notTasks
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
	var table []string // the folded header of the table being read
	for i, line := range body {
		var n numbering
		key := seriesKey{rank: notTasks, kind: line.Kind, level: line.Level}
		lines := body[i : i+1]
		switch line.Kind {
		case markdown.Heading:
			n, lines = numberingOf(line.Text), body.Under(i)
			key.rank = rankHeading(n, lines, scopes[i])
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
	sizes := map[*series]int{}
	for _, s := range all {
		if sizes[s] = s.size(); len(s.tasks) == 1 {
			s.rank = max(s.rank, workList)
		}
	}
	slices.SortStableFunc(all, func(a, b *series) int { return cmp.Or(cmp.Compare(a.rank, b.rank), sizes[b]-sizes[a]) })
	return all
}

func rankHeading(n numbering, lines markdown.Lines, in scope) rank {
	inWork := in.topic == tasksTopic || in.topic == workTopic
	switch {
	case n.unit != "" && !n.loose && (inWork || in.topic == noTopic):
		return unitHeadings
	case n.unit != "" && !n.loose:
		return asideHeadings
	case n.unit != "" && inWork:
		return looseHeadings
	case n.unit != "" && in.topic == noTopic:
		return strayLooseHeadings
	case n.id != "" && in.topic == tasksTopic:
		return numberedHeadings
	case n.id != "" && (inWork || in.topic == noTopic) && opensWithCheckbox(lines):
		return checklistHeadings
	case n.id != "" && in.topic == workTopic:
		return workHeadings
	case n.id != "" && in.topic == noTopic && topicOf(n.title) == noTopic && namesFile(lines):
		return strayHeadings
	case n.id == "" && in.topic == tasksTopic && in.heading == in.section && topicOf(n.title) != asideTopic:
		return plainHeadings
	}
	return notTasks
}

func opensWithCheckbox(section markdown.Lines) bool {
	for _, line := range section[1:] {
		if line.Kind == markdown.Item || line.Kind == markdown.Heading {
			_, found := markdown.CutCheckbox(line.Text)
			return found
		}
	}
	return false
}

func rankLine(line markdown.Line, in topic) (numbering, rank) {
	text, checkbox := markdown.CutCheckbox(line.Text)
	bold := strings.HasPrefix(text, "**")
	inWork := in == tasksTopic || in == workTopic
	if !inWork && in != noTopic && !checkbox || line.Level > 1 && !checkbox {
		return numbering{}, notTasks
	}
	n := numberingOf(text)
	if line.Kind == markdown.Item && n.id == "" && len(line.Marker) > 1 {
		n.id = line.Marker[:len(line.Marker)-1]
		n.name = "Task " + n.id
	}
	switch {
	case n.unit != "" && (!n.loose || inWork || checkbox && n.unit == "t") && (bold || checkbox || line.Kind == markdown.Item && inWork || opensWithColon(text, n)):
		if in == criteriaTopic || in == asideTopic {
			return n, notTasks
		}
		return n, unitLines
	case line.Level > 1 || line.Kind == markdown.Text && (!bold || n.id == ""):
		return n, notTasks
	case in == tasksTopic && (n.id != "" || checkbox):
		n.unit = ""
		return n, taskList
	case in == workTopic && (n.id != "" || checkbox):
		n.unit = ""
		return n, workList
	case in == tasksTopic:
		return n, taskBullets
	case in == noTopic && (checkbox || n.id != "" && !bold):
		n.unit = ""
		return n, strayList
	}
	return n, notTasks
}

func opensWithColon(text string, n numbering) bool {
	rest, _ := strings.CutPrefix(text, n.name)
	return strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "：")
}

// lineTask returns an item with what is nested in it, or a paragraph with all
// that follows it up to the next of its kind.
func lineTask(body markdown.Lines, i int, n numbering) markdown.Lines {
	if body[i].Kind == markdown.Item {
		return body.Under(i)
	}
	end := i + 1
	for ; end < len(body) && body[end].Kind != markdown.Heading; end++ {
		if body[end].Kind == markdown.Text {
			if next := numberingOf(body[end].Text); next.id != "" && next.unit == n.unit {
				break
			}
		}
	}
	return body[i:end]
}

func rankRow(header, cells []string, in topic) (numbering, rank) {
	if len(cells) < 2 || len(header) < 2 || in != tasksTopic && in != workTopic && in != noTopic {
		return numbering{}, notTasks
	}
	n := numberingOf(cells[0] + " ")
	ofTasks := words().Unit.is(header[0]) || words().Unit.is(header[1])
	if n.id == "" || in != tasksTopic && !ofTasks && (n.unit == "" || n.loose) {
		return n, notTasks
	}
	n.title = cmp.Or(n.title, tidyTitle(cells[1]))
	return n, taskList
}
