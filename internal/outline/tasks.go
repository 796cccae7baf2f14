package outline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"ralplan/internal/markdown"
)

// readTasks takes the likeliest series for the tasks, and the likeliest one
// nested in it for their subtasks.
func (o *Outline) readTasks(scopes []scope) {
	if o.Tasks = frontMatterTasks(o.Lines[:len(o.Lines)-len(o.Body)]); o.Tasks != nil {
		return
	}
	all := findSeries(o.Body, scopes)
	if len(all) == 0 {
		return
	}
	top := all[0]
	// "## Phase 1" over "### Task 1.1" is one plan at two levels, and the outer one leads.
	for _, s := range all[1:] {
		if s.rank <= checklistHeadings && s.holder(top.tasks[0].Line) != nil && s.holder(top.tasks[len(top.tasks)-1].Line) != nil {
			top = s
		}
	}
	for _, s := range all {
		if s == top || (s.unit == "" || s.unit == top.unit && s.kind == markdown.Text) && !strings.ContainsAny(s.tasks[0].ID, ".-") {
			continue
		}
		for _, task := range s.tasks {
			if parent := top.holder(task.Line); parent != nil && !overlapsLast(parent.Subtasks, task) {
				task.Parent, parent.Subtasks = parent, append(parent.Subtasks, task)
			}
		}
	}
	o.Tasks = withoutRepeats(top.tasks)
	endLastParagraph(o.Tasks)
	for _, task := range o.Tasks {
		task.Inferred = top.rank >= workSubheadings
	}
}

// endLastParagraph stops a last task that is no heading or item, and so has no
// end of its own, at a label for the whole plan: one that no other task has.
func endLastParagraph(tasks []*Task) {
	last := tasks[len(tasks)-1]
	if len(tasks) == 1 || last.Lines[0].Kind != markdown.Text || len(last.Subtasks) > 0 {
		return
	}
	shared := map[string]bool{}
	for _, task := range tasks[:len(tasks)-1] {
		for _, line := range task.Lines {
			label, _ := labelOf(line)
			shared[fold(label)] = true
		}
	}
	for i, line := range last.Lines[1:] {
		label, value := labelOf(line)
		if line.Kind == markdown.Text && last.Lines[i].Kind == markdown.Blank && label != "" && !shared[fold(label)] && (value == "" || topicOf(label) == verificationTopic) {
			last.Lines = last.Lines[:i+1]
			return
		}
	}
}

// overlapsLast keeps a parent's subtasks to one run down the page.
func overlapsLast(subtasks []*Task, task *Task) bool {
	if len(subtasks) == 0 {
		return false
	}
	last := subtasks[len(subtasks)-1]
	return task.Line < last.Line+len(last.Lines) || task.unit != last.unit
}

// withoutRepeats joins the headings that give one task twice, as an overview
// and in detail. Numbering that merely starts again has other titles.
func withoutRepeats(tasks []*Task) []*Task {
	var kept []*Task
	byID := map[string]*Task{}
	for _, task := range tasks {
		first := byID[task.ID]
		if first == nil || !sameWork(first, task) {
			byID[task.ID], kept = task, append(kept, task)
			continue
		}
		first.Lines = append(slices.Clip(first.Lines), task.Lines...)
		for _, subtask := range task.Subtasks {
			subtask.Parent, first.Subtasks = first, append(first.Subtasks, subtask)
		}
	}
	return kept
}

func sameWork(a, b *Task) bool {
	if a.unit == "" || len(a.Lines) > maxJoinedLines {
		return false
	}
	x, y := []rune(fold(a.Title)), []rune(fold(b.Title))
	shared := min(len(x), len(y), 6)
	return slices.Equal(x[:shared], y[:shared]) || a.Lines[0].Kind == markdown.Heading && a.Lines[0].Level == 2
}

// maxJoinedLines keeps joining linear when one heading is repeated without end.
const maxJoinedLines = 1000

// frontMatterTasks reads a list of todos in YAML.
func frontMatterTasks(front markdown.Lines) []*Task {
	var matter struct{ Todos []yaml.Node }
	if len(front) == 0 || yaml.Unmarshal([]byte(front[:len(front)-1].String()), &matter) != nil {
		return nil
	}
	var tasks []*Task
	var needs [][]string
	byID := map[string]*Task{}
	for i, node := range matter.Todos {
		var todo struct {
			ID, Content  string
			Dependencies []string
		}
		if node.Decode(&todo) != nil {
			todo.Content = node.Value
		}
		id, line := cmp.Or(todo.ID, strconv.Itoa(i+1)), min(max(node.Line, 1), len(front))
		byID[id] = &Task{ID: id, Name: "Task " + id, Title: todo.Content, Line: line, Lines: front[line-1 : line]}
		tasks, needs = append(tasks, byID[id]), append(needs, todo.Dependencies)
	}
	for i, task := range tasks {
		for _, id := range needs[i] {
			task.DependsOn = append(task.DependsOn, Dependency{Line: task.Line, Name: id, Task: byID[id]})
		}
	}
	return tasks
}
