package execute

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ralplan/internal/plan"
)

func drawTasks(t *rapid.T) []plan.Task {
	var tasks []plan.Task
	for id := range rapid.IntRange(1, 9).Draw(t, "tasks") {
		planned := plan.Task{ID: id + 1, Title: fmt.Sprint("title ", id), Work: fmt.Sprint("work ", id)}
		for _, path := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "A", "./a", "b", "d/", "d/e", `d\f`, "de"}), 1, 2).Draw(t, "files") {
			planned.Files = append(planned.Files, plan.File{Citation: plan.Citation{Path: path}})
		}
		if id > 0 {
			planned.DependsOn = rapid.SliceOfN(rapid.IntRange(1, id), 0, 2).Draw(t, "dependencies")
		}
		tasks = append(tasks, planned)
	}
	return rapid.Permutation(tasks).Draw(t, "order")
}

func TestEveryTaskRunsOnceAndNeverTooSoon(t *testing.T) {
	same := map[string]string{"a": "a", "A": "a", "./a": "a", "b": "b", "d/": "ef", "d/e": "e", `d\f`: "f", "de": "x"}
	touched := func(t *task) (files []rune) {
		for _, f := range t.planned.Files {
			files = append(files, []rune(same[f.Path])...)
		}
		return files
	}
	rapid.Check(t, func(t *rapid.T) {
		planned := drawTasks(t)
		if err := runnable(planned); err != nil {
			t.Fatal(err)
		}
		var tasks, running []*task
		records, _ := match(planned, nil)
		for i := range planned {
			tasks = append(tasks, &task{planned: planned[i], record: records[i], status: Waiting})
		}
		done := map[int]bool{}
		for len(done) < len(tasks) {
			for started := next(tasks); started != nil; started = next(tasks) {
				if slices.ContainsFunc(started.planned.DependsOn, func(id int) bool { return !done[id] }) {
					t.Fatalf("task %d started before its dependencies", started.ID)
				}
				for _, other := range running {
					if slices.ContainsFunc(touched(other), func(file rune) bool { return slices.Contains(touched(started), file) }) {
						t.Fatalf("tasks %d and %d run at once on one file", started.ID, other.ID)
					}
				}
				started.status, running = Running, append(running, started)
			}
			if len(running) == 0 {
				t.Fatal("nothing can run")
			}
			i := rapid.IntRange(0, len(running)-1).Draw(t, "finishes")
			running[i].status, done[running[i].ID] = Done, true
			running = slices.Delete(running, i, i+1)
		}
	})
}

func TestATaskIsKnownAgainAfterRenumberingAndAnEdit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := drawTasks(t)
		records, _ := match(before, nil)
		after := slices.Clone(before)
		for i := range after {
			after[i].ID = len(after) - i
			switch rapid.IntRange(0, 3).Draw(t, "edit") {
			case 1:
				after[i].Title += " retitled"
			case 2:
				after[i].Work += " and more"
			case 3:
				after[i].Criteria = []plan.Criterion{{Run: "true"}}
			}
		}
		matched, dropped := match(after, rapid.Permutation(records).Draw(t, "records"))
		for i := range matched {
			if matched[i].Key != records[i].Key || len(dropped) > 0 {
				t.Fatalf("%q was not known again", before[i].Title)
			}
		}
	})
}

func TestTasksThatCouldNeverFinishAreRefused(t *testing.T) {
	for want, tasks := range map[string][]plan.Task{
		"it has no tasks":             nil,
		"two tasks have the number 1": {{ID: 1}, {ID: 1}},
		"task 2 depends on a task that is missing or in a cycle": {{ID: 1}, {ID: 2, DependsOn: []int{3}}, {ID: 3, DependsOn: []int{2}}},
		"task 1 depends on a task that is missing or in a cycle": {{ID: 1, DependsOn: []int{7}}},
	} {
		if err := runnable(tasks); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
