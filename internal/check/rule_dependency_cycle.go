package check

import (
	"slices"
	"strings"

	"ralplan/internal/outline"
)

var dependencyCycle = Rule{
	Name: "dependency-cycle",
	Doc:  "Tasks wait for one another.",
	run: func(p *pass) {
		// A guess must not hide a cycle that is certain.
		blamed := map[*outline.Task]bool{}
		p.findCycles(blamed, Error)
		p.findCycles(blamed, Warning)
	},
}

// findCycles follows guessed dependencies only for a warning, and blames each task once.
func (p *pass) findCycles(blamed map[*outline.Task]bool, severity Severity) {
	var trail []*outline.Task
	onTrail, visited := map[*outline.Task]bool{}, map[*outline.Task]bool{}
	var visit func(*outline.Task)
	visit = func(task *outline.Task) {
		visited[task], onTrail[task], trail = true, true, append(trail, task)
		for _, need := range task.DependsOn {
			switch {
			case need.Task == nil || need.Guessed && severity == Error:
			case !visited[need.Task]:
				visit(need.Task)
			case onTrail[need.Task] && !blamed[need.Task] && !blamed[task]:
				var names []string
				for _, member := range trail[slices.Index(trail, need.Task):] {
					blamed[member], names = true, append(names, member.Name)
				}
				p.report(severity, need.Line, "circular dependency: "+strings.Join(append(names, need.Task.Name), " → "),
					"remove one of these dependencies, or merge the tasks")
			}
		}
		onTrail[task], trail = false, trail[:len(trail)-1]
	}
	for _, task := range p.AllTasks() {
		if !visited[task] {
			visit(task)
		}
	}
}
