package check

import (
	"fmt"
	"slices"
	"strings"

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
			default:
				if p.isVagueGoal(goal, measured) {
					vague(goal, false)
				}
			}
		}
		if len(p.Goals) == 0 && p.Own == nil {
			if wish, found := p.lastWish(); found && p.first(fmt.Sprint(wish.Line)) {
				vague(wish, false)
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
			if degree := criterion.Vagueness(); (degree == outline.Empty || degree == outline.Unmeasured && p.Own == nil) && p.first(fmt.Sprint(criterion.Line)) {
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

// isVagueGoal judges a goal that has words of its own.
func (p *pass) isVagueGoal(goal outline.Statement, measured bool) bool {
	if p.Own != nil {
		return !measured && goal.Vagueness() == outline.Wordy
	}
	degree := max(goal.Vagueness(), goal.Conclusion().Vagueness())
	return degree >= outline.Wordy || degree == outline.Loose && (len(p.Goals) == 1 || !measured) && !goal.Quantified()
}

// lastWish returns the last vague sentence or paragraph of a plan's opening.
func (p *pass) lastWish() (outline.Statement, bool) {
	opening, background := p.Opening(), p.Background()
	measured := slices.ContainsFunc(opening, func(s outline.Statement) bool { return s.Quantified() || strings.Contains(s.Text, "`") })
	for _, paragraph := range slices.Backward(opening) {
		wish := paragraph.Conclusion()
		if degree := wish.Vagueness(); degree >= outline.Wordy || degree == outline.Loose && (wish.Wants() || !measured && !background[wish.Line]) {
			return wish, true
		}
		if paragraph.Vagueness() >= outline.Wordy {
			return paragraph, true
		}
	}
	return outline.Statement{}, false
}
