package check

import (
	"slices"

	"ralplan/internal/outline"
)

var noErrorHandling = Rule{
	Name: "no-error-handling",
	Doc:  "A task, or the whole plan, does not say what happens when something fails.",
	run: func(p *pass) {
		if p.Own == nil {
			const fix = "say how each change behaves on an error"
			leaves := p.leaves()
			unlabelled := slices.DeleteFunc(slices.Clone(leaves), (*outline.Task).LabelsFailure)
			switch {
			case len(leaves) > 0 && !p.HandlesFailure():
				p.report(Warning, leaves[0].Line, "the plan never says what happens when something fails", fix)
			case 2*len(unlabelled) <= len(leaves):
				for _, task := range unlabelled {
					if !task.Verifies() && !task.HandlesFailure() {
						p.report(Warning, task.Line, task.Name+" does not say what happens when something fails, as the others do", fix)
					}
				}
			}
			return
		}
		for i, task := range p.Own.Draft.Tasks {
			if task.OnError == "" {
				p.report(Error, p.Tasks[i].Line, p.Tasks[i].Name+" does not say what happens when something fails",
					"add `- **On error:** …` with how the changed code behaves, or why nothing in it can fail")
			}
		}
	},
}
