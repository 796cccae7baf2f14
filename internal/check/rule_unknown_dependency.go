package check

var unknownDependency = Rule{
	Name: "unknown-dependency",
	Doc:  "A task waits for one that the plan does not have.",
	run: func(p *pass) {
		for _, task := range p.AllTasks() {
			for _, need := range task.DependsOn {
				if need.Task == nil && p.first(need.Name) {
					p.report(certainIf(p.Own != nil), need.Line, task.Name+" depends on "+need.Name+", which is not in the plan", "name only tasks that the plan has")
				}
			}
		}
	},
}
