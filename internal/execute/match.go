package execute

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"ralplan/internal/plan"
	"ralplan/internal/text"
)

// spec is what a task asks for, as two digests. A task's number, its
// dependencies and the lines that it cites are no part of it.
type spec struct {
	Work   string `json:"work"`
	Checks string `json:"checks"`
}

func specOf(t plan.Task) spec {
	work, checks := append(filesOf(t), t.Work, t.OnError), []string{}
	for _, c := range t.Criteria {
		if c.Run == "" {
			work = append(work, c.DoneWhen)
		} else {
			checks = append(checks, c.Run)
		}
	}
	return spec{digest(text.Line(strings.Join(work, "\x00"))), digest(strings.Join(checks, "\x00"))}
}

func digest(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s)))[:16] }

// likenesses are the ways to know a task again in an edited plan, the surest first.
var likenesses = []func(plan.Task, record) bool{
	func(t plan.Task, r record) bool { return r.Title == t.Title && r.Spec == specOf(t) },
	func(t plan.Task, r record) bool { return r.Spec.Work == specOf(t).Work },
	func(t plan.Task, r record) bool { return r.Title == t.Title },
	func(t plan.Task, r record) bool { return r.ID == t.ID && overlap(r.Files, filesOf(t)) },
}

// match returns a record for each task, new if need be, and the records of the
// tasks that the plan no longer has.
func match(tasks []plan.Task, records []record) (matched, dropped []record) {
	matched, dropped = make([]record, len(tasks)), slices.Clone(records)
	for _, alike := range likenesses {
		for i, t := range tasks {
			if matched[i].Key != "" {
				continue
			}
			if at := slices.IndexFunc(dropped, func(r record) bool { return alike(t, r) }); at >= 0 {
				matched[i] = dropped[at]
				dropped = slices.Delete(dropped, at, at+1)
			}
		}
	}
	for i, t := range tasks {
		r := &matched[i]
		if r.Key == "" {
			r.Key = token()
		}
		if r.Spec != specOf(t) || r.GaveUp {
			r.effort = effort{}
		}
		r.ID, r.Title, r.Files, r.Spec = t.ID, t.Title, filesOf(t), specOf(t)
	}
	return matched, dropped
}

func token() string { return strings.ToLower(rand.Text()[:10]) }
