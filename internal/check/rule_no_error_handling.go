package check

import (
	"ralplan/internal/outline"
)

var noErrorHandling = Rule{
	Name: "no-error-handling",
	Doc:  "A task, or the whole plan, does not say what happens when something fails.",
	run: func(p *pass) {
		if p.Own == nil {
			if len(p.Tasks) > 0 && !outline.SpeaksOfFailure(p.Lines) {
				p.report(Warning, p.Tasks[0].Line, "the plan never says what happens when something fails", "say how each change behaves on an error")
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
