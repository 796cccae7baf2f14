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
		var trail []*outline.Task
		onTrail, visited, blamed := map[*outline.Task]bool{}, map[*outline.Task]bool{}, map[*outline.Task]bool{}
		guessed := map[*outline.Task]bool{} // of the dependency being followed from each task
		var visit func(*outline.Task)
		visit = func(task *outline.Task) {
			visited[task], onTrail[task], trail = true, true, append(trail, task)
			for _, need := range task.DependsOn {
				switch guessed[task] = need.Guessed; {
				case need.Task == nil:
				case !visited[need.Task]:
					visit(need.Task)
				case onTrail[need.Task] && !blamed[need.Task] && !blamed[task]:
					var names []string
					certain := true
					for _, member := range trail[slices.Index(trail, need.Task):] {
						blamed[member], names = true, append(names, member.Name)
						certain = certain && !guessed[member]
					}
					p.report(certainIf(certain), need.Line, "circular dependency: "+strings.Join(append(names, need.Task.Name), " → "),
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
	},
}
