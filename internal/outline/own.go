package outline

import (
	"strconv"

	"ralplan/internal/markdown"
	"ralplan/internal/plan"
)

// readOwn takes everything from the parser that the executor uses, so that
// what is checked is what runs.
func (o *Outline) readOwn(header plan.Header) {
	draft, layout := plan.Read(o.Lines)
	o.Own, o.Body = &Own{Header: header, Draft: draft, Layout: layout}, layout.Body
	o.Title = titleOf(o.Body)
	o.Goals = statements(plan.Find(o.Body, plan.HeadingObjectives))
	o.Verified = len(draft.Verification.Criteria) > 0

	byID := map[int]*Task{}
	for i, t := range draft.Tasks {
		place, id := layout.Tasks[i], strconv.Itoa(t.ID)
		task := &Task{ID: id, Name: "Task " + id, Title: t.Title, Line: place.Lines[0].Number, Lines: place.Lines}
		for j, criterion := range t.Criteria {
			if criterion != (plan.Criterion{}) {
				task.Criteria = append(task.Criteria, Statement{place.Criteria[j], criterion.DoneWhen + " " + quoted(criterion.Run)})
			}
		}
		if byID[t.ID] == nil {
			byID[t.ID] = task
		}
		o.Tasks, o.Commands = append(o.Tasks, task), append(o.Commands, place.Commands...)
	}
	o.Commands = append(o.Commands, layout.Verification...)
	for i, t := range draft.Tasks {
		for _, id := range t.DependsOn {
			o.Tasks[i].DependsOn = append(o.Tasks[i].DependsOn, Dependency{Line: layout.Tasks[i].DependsOn, Name: "Task " + strconv.Itoa(id), Task: byID[id]})
		}
	}
}

func quoted(command string) string {
	if command == "" {
		return ""
	}
	return markdown.InlineCode(command)
}

// declared returns the Files entries of our own plan, by line.
func (o *Outline) declared() map[int][]plan.File {
	if o.Own == nil {
		return nil
	}
	files := map[int][]plan.File{}
	for i, task := range o.Own.Draft.Tasks {
		for j, file := range task.Files {
			line := o.Own.Layout.Tasks[i].Files[j]
			files[line] = append(files[line], file)
		}
	}
	return files
}
