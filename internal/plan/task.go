package plan

import (
	"slices"
	"strconv"
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/text"
)

var (
	taskHeading = text.Pattern(`(?i)^task[\s\pZ]*(\d{1,9})(?:\s*[:：.]|[\s\pZ]|$)[\s\pZ]*(.*)$`)
	idRange     = text.Pattern(`(\d{1,9})(?:\s*[-–~]\s*(\d{1,2})\b)?`)
	aside       = text.Pattern(`[(（][^)）]*[)）]`)
)

func readTask(section markdown.Lines) (Task, TaskLayout, bool) {
	match := taskHeading().FindStringSubmatch(section[0].Text)
	if match == nil {
		return Task{}, TaskLayout{}, false
	}
	task, layout := Task{Title: unescape(match[2])}, TaskLayout{Lines: section}
	task.ID, _ = strconv.Atoi(match[1])
	items := fieldsOf(section)
	claimed := map[int]bool{}
	for _, item := range items {
		switch item.label {
		case labelFiles:
			for _, line := range item.lines {
				for _, file := range readFiles(line) {
					task.Files, layout.Files = append(task.Files, file), append(layout.Files, line.Number)
				}
			}
		case labelDependsOn:
			task.DependsOn = append(task.DependsOn, readIDs(item.text())...)
			layout.DependsOn = item.lines[0].Number
		case labelOnError, labelDoneWhen, labelRun:
		default:
			continue
		}
		for _, line := range item.lines {
			claimed[line.Number] = true
		}
	}
	work := slices.DeleteFunc(slices.Clone(section[1:]), func(line markdown.Line) bool {
		return claimed[line.Number] || line.Kind == markdown.Hidden
	})
	task.Work, task.OnError = unescapeProse(work.String()), items.one(labelOnError)
	task.Criteria, layout.Criteria, layout.Commands = items.criteria()
	return task, layout, true
}

// readFiles reads "edit `a.go:4` (`anchor`), `b.go`, create `c.go`". An action
// holds until the next one.
func readFiles(line markdown.Line) []File {
	if !line.Prose() {
		return nil
	}
	var files []File
	action, end := EditFile, 0
	spans := markdown.Spans(line.Text)
	for i := 0; i < len(spans); i++ {
		between := line.Text[end:spans[i].Start]
		end = spans[i].End
		if strings.Count(between, "(") > strings.Count(between, ")") {
			continue
		}
		action = parseAction(between, action)
		citation, _ := ParseCitation(spans[i].Text)
		if anchor, ok := anchorAfter(line.Text, spans[i:]); ok {
			citation.Anchor, end = anchor.Text, anchor.End
			i++
		}
		files = append(files, File{action, citation})
	}
	return files
}

// maxDependsOn is far more text than any list of tasks takes.
const maxDependsOn = 1000

func readIDs(s string) []int {
	var ids []int
	s = s[:min(len(s), maxDependsOn)]
	for _, match := range idRange().FindAllStringSubmatch(aside().ReplaceAllString(s, ""), -1) {
		from, _ := strconv.Atoi(match[1])
		to, _ := strconv.Atoi(match[2])
		for id := from; id <= max(from, to); id++ {
			ids = append(ids, id)
		}
	}
	return ids
}

// Waves returns the tasks in the order in which they can run: each depends
// only on tasks of earlier waves. Tasks that wait on a cycle are left out, and
// a dependency on no task is ignored; the checker reports both.
func (d Draft) Waves() [][]Task {
	var waves [][]Task
	for waiting := d.Tasks; len(waiting) > 0; {
		unfinished := map[int]bool{}
		for _, task := range waiting {
			unfinished[task.ID] = true
		}
		var wave, later []Task
		for _, task := range waiting {
			if slices.ContainsFunc(task.DependsOn, func(id int) bool { return unfinished[id] }) {
				later = append(later, task)
			} else {
				wave = append(wave, task)
			}
		}
		if len(wave) == 0 {
			break
		}
		waves, waiting = append(waves, wave), later
	}
	return waves
}

// Commands returns all that executing the plan runs, each once: Setup, the
// tasks' commands, then those of the verification.
func (d Draft) Commands() []string {
	criteria := []Criterion{{Run: d.Verification.Setup}}
	for _, task := range d.Tasks {
		criteria = append(criteria, task.Criteria...)
	}
	var commands []string
	seen := map[string]bool{"": true}
	for _, criterion := range append(criteria, d.Verification.Criteria...) {
		if !seen[criterion.Run] {
			seen[criterion.Run] = true
			commands = append(commands, criterion.Run)
		}
	}
	return commands
}
