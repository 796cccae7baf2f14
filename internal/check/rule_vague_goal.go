package check

import (
	"fmt"
	"slices"

	"ralplan/internal/markdown"
	"ralplan/internal/outline"
)

var vagueGoal = Rule{
	Name: "vague-goal",
	Doc:  `A goal, a task or a criterion is a wish with no measure, such as "improve performance".`,
	run: func(p *pass) {
		const fix = "say what can be observed afterwards: a figure, a behaviour, or a command that passes"
		vague := func(s outline.Statement, certain bool) {
			p.report(certainIf(certain), s.Line, fmt.Sprintf("%q has no measure", shorten(s.Text, 80)), fix)
		}
		measured := slices.ContainsFunc(p.Goals, outline.Statement.Measured)
		for _, goal := range p.Goals {
			switch goal.Vagueness() {
			case outline.Empty:
				vague(goal, p.Own != nil || !measured)
			case outline.Unmeasured:
				vague(goal, len(p.Goals) == 1 && p.Own != nil)
			case outline.Wordy:
				if !measured {
					vague(goal, false)
				}
			default:
			}
		}
		if len(p.Goals) == 0 && p.Own == nil && p.Title.Vagueness() >= outline.Unmeasured && !slices.ContainsFunc(p.Criteria, outline.Statement.Measured) {
			vague(p.Title, false)
		}
		criteria := slices.Clone(p.Criteria)
		for _, task := range p.AllTasks() {
			criteria = append(criteria, task.Criteria...)
			title := outline.Statement{Line: task.Line, Text: task.Title}
			if title.Vagueness() == outline.Empty && len(task.Subtasks) == 0 && !slices.ContainsFunc(task.Criteria, outline.Statement.Measured) {
				vague(title, false)
			}
		}
		for _, criterion := range criteria {
			if criterion.Vagueness() == outline.Empty && p.first(fmt.Sprint(criterion.Line)) {
				vague(criterion, p.Own != nil)
			}
		}
		for _, task := range p.Tasks {
			for _, line := range task.Lines[1:] {
				work := outline.Statement{Line: line.Number, Text: line.Text}
				if line.Kind == markdown.Text && work.Vagueness() == outline.Empty && p.first(fmt.Sprint(line.Number)) {
					vague(work, false)
				}
			}
		}
	},
}
