package outline

import (
	"cmp"
	"slices"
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
	workSubheadings                // plain headings in a section that may hold tasks, or that each name a change and a file
	ordinalLines                   // "First, …", "次に…"
	fileBullets                    // plain bullets that each name a file
	notTasks
)

func rankHeading(n, above numbering, lines markdown.Lines, in scope) rank {
	inWork := in.topic == tasksTopic || in.topic == workTopic
	switch {
	case n.unit != "" && n.name == above.name:
		return notTasks // "### Phase 1 risks" under "## Phase 1" is part of that task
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
	case n.id != "" && (inWork || in.topic == noTopic) && isChecklist(lines):
		return checklistHeadings
	case in.topic == workTopic && (n.id != "" || in.heading == in.section && strings.HasPrefix(n.title, "`")):
		return workHeadings
	case n.id != "" && in.topic == noTopic && namesWork(n.title) && namesFile(lines),
		above.unit != "" && strings.HasPrefix(n.id, above.id+"-"):
		return strayHeadings
	case n.id == "" && in.topic == tasksTopic && in.heading == in.section && topicOf(n.title) != asideTopic:
		return plainHeadings
	case in.topic != workTopic && in.topic != noTopic || lines[0].Level == 1 || isKnownSection(n.title):
	case isOrdinal(n.title):
		return workHeadings
	case in.topic == workTopic && in.heading == in.section, namesWork(n.title) && namesFile(lines):
		return workSubheadings
	}
	return notTasks
}

// taskSigns is 2 for a section with criteria, and 1 for a numbered subsection that opens by changing a file.
func taskSigns(section markdown.Lines) int {
	switch {
	case labelsCriteria(section):
		return 2
	case section[0].Level > 2 && numberingOf(section[0].Text).id != "" && slices.ContainsFunc(section[:min(len(section), 3)], changesFile):
		return 1
	}
	return 0
}

func changesFile(line markdown.Line) bool {
	intent, _ := verbOf(plainWords(line.Text))
	return intent != Unsaid && namesFile(markdown.Lines{line})
}

// labelsCriteria reports whether a section has criteria of its own, as a task does.
func labelsCriteria(section markdown.Lines) bool {
	for _, line := range section[1:] {
		if line.Kind == markdown.Heading {
			break
		}
		if label, _ := labelOf(line); label != "" && (topicOf(label) == criteriaTopic || isDependsLabel(label)) {
			return true
		}
	}
	return false
}

func isOrdinal(text string) bool {
	return words().Ordinal.prefix(strings.TrimLeftFunc(fold(text[:min(len(text), maxTerm)]), isSign)) > 0
}

func isKnownSection(title string) bool {
	title = fold(title)
	return topicOf(title) != noTopic && weight(title) <= 2 || topicOf(title) == asideTopic || words().Background.in(title) || words().Remark.in(title) && weight(title) <= 2
}

// namesWork tells "1. Add a retry" and "2. `pay/charge.go`" from "1. Overview".
func namesWork(title string) bool {
	intent, _ := verbOf(fold(title))
	return intent != Unsaid && topicOf(title) != workTopic || strings.HasPrefix(title, "`")
}

// isChecklist reports whether most of a section's own items are checkboxes.
func isChecklist(section markdown.Lines) bool {
	items, checkboxes := 0, 0
	for _, line := range section[1:] {
		if line.Kind == markdown.Heading {
			break
		}
		if line.Kind == markdown.Item && line.Level == 1 {
			items++
			if _, found := markdown.CutCheckbox(line.Text); found {
				checkboxes++
			}
		}
	}
	return checkboxes > 0 && 2*checkboxes >= items
}

func rankLine(line markdown.Line, in topic) (numbering, rank) {
	text, checkbox := markdown.CutCheckbox(line.Text)
	bold := strings.HasPrefix(text, "**")
	inWork := in == tasksTopic || in == workTopic
	if !inWork && in != noTopic && !checkbox || line.Level > 1 && !checkbox {
		return numbering{}, notTasks
	}
	n := numberingOf(text)
	if len(line.Marker) > 1 && (n.id == "" || n.loose && !bold && !opensWithSign(text, n)) {
		id := line.Marker[:len(line.Marker)-1]
		n = numbering{id: id, name: "Task " + id, title: tidyTitle(text)}
	}
	switch {
	case n.unit != "" && (!n.loose || inWork || checkbox && n.unit == "t") && (bold || checkbox || line.Kind == markdown.Item && inWork && !n.loose || opensWithSign(text, n)):
		if in == criteriaTopic || in == asideTopic {
			return n, notTasks
		}
		return n, unitLines
	case line.Kind == markdown.Text && line.Level == 0 && n.id == "" && isOrdinal(text):
		return n, ordinalLines
	case line.Level > 1 || line.Kind == markdown.Text && (n.id == "" || !bold && !typedMarker().MatchString(text)):
		return n, notTasks
	case in == tasksTopic && (n.id != "" || checkbox):
		n.unit = ""
		return n, taskList
	case in == workTopic && (n.id != "" || checkbox), in == verificationTopic && checkbox && strings.Contains(n.id, "."):
		n.unit = ""
		return n, workList
	case in == tasksTopic:
		return n, taskBullets
	case in == noTopic && (checkbox || n.id != "" && (!bold || line.Kind == markdown.Text)):
		n.unit = ""
		return n, strayList
	case line.Kind == markdown.Item && in == workTopic && namesFile(markdown.Lines{line}):
		return n, fileBullets
	}
	return n, notTasks
}

func opensWithSign(text string, n numbering) bool {
	_, rest, _ := strings.Cut(text, n.name)
	// Only in English does prose go on after "Step 1 ".
	return strings.IndexAny(strings.TrimLeft(rest, " "), ":：,，、.．)）]】—–-") == 0 || n.unit != "" && !isLatin(n.unit[0]) && strings.IndexAny(rest, " \u3000") == 0 && !isAwaited("", rest, false)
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
			if next := numberingOf(body[end].Text); next.id != "" && next.unit == n.unit || n.id == "" && isOrdinal(body[end].Text) {
				break
			}
		}
	}
	return body[i:end]
}

// rowNumbering reads a cell, in which a letter alone is also a number.
func rowNumbering(cell string) numbering {
	if len(cell) == 1 {
		cell += "."
	}
	return numberingOf(cell + " ")
}

func rankRow(header, cells []string, in topic) (numbering, rank) {
	if len(cells) < 2 || len(header) < 2 || in != tasksTopic && in != workTopic && in != noTopic {
		return numbering{}, notTasks
	}
	n := rowNumbering(cells[0])
	ofTasks := words().Unit.is(header[0]) || words().Unit.is(header[1])
	if n.id == "" && words().Unit.is(header[0]) && weight(cells[0]) > 0 {
		return n, workList
	}
	if n.id == "" || in != tasksTopic && !ofTasks && (n.unit == "" || n.loose) {
		return n, notTasks
	}
	n.title = cmp.Or(n.title, tidyTitle(cells[1]))
	return n, taskList
}
