package main

import (
	"fmt"
	"strings"

	"ralplan/internal/consensus"
)

const task = "add retry for failed payments"

// workload is a repository, and what each turn needs to read in it.
type workload struct {
	name   string
	rounds int
	files  []string
	// needs returns three batches. A model learns of each from the one before,
	// so it cannot ask for them at once.
	needs func(turn) [3][]need
}

type turn struct {
	role  consensus.Role
	round int
}

// need is a source file, the result of a search, or the current plan.
type need struct {
	file, search string
	plan         bool
}

// A search's pattern is nowhere in the code, so that a context which holds the
// pattern holds the search.
var (
	firstSearch  = need{search: "chargeStep1[0-9]*"}
	secondSearch = need{search: "queueStep2[0-9]*"}
	thePlan      = need{plan: true}
)

func workloads() []workload { return []workload{small(), large()} }

// small has two rounds, and every turn makes the same six lookups.
func small() workload {
	return workload{name: "small", rounds: 2, files: []string{"charge", "gateway", "store", "queue"}, needs: func(t turn) [3][]need {
		first := thePlan
		if t.beforeThePlan() {
			first = need{file: "queue"}
		}
		return [3][]need{{first, firstSearch}, {{file: "charge"}, {file: "gateway"}}, {{file: "store"}, secondSearch}}
	}}
}

// large has five rounds and 40 files. The first draft needs 12 of them; each
// later turn needs the last 8 that were read, and 2 that nobody has read.
func large() workload {
	files := small().files
	for len(files) < 40 {
		files = append(files, fmt.Sprintf("part%02d", len(files)))
	}
	read := func(from, to int, more ...need) []need {
		for _, name := range files[from:to] {
			more = append(more, need{file: name})
		}
		return more
	}
	return workload{name: "large", rounds: 5, files: files, needs: func(t turn) [3][]need {
		if t.beforeThePlan() {
			return [3][]need{read(0, 4, firstSearch), read(4, 8), read(8, 12, secondSearch)}
		}
		place := map[consensus.Role]int{consensus.Planner: 0, consensus.Architect: 1, consensus.Critic: 2}[t.role]
		known := 12 + 2*(3*(t.round-1)+place-1)
		return [3][]need{{thePlan, firstSearch}, read(known-8, known-4), read(known-4, known+2, secondSearch)}
	}}
}

func (t turn) beforeThePlan() bool {
	return t.role == consensus.Analyst || t == turn{consensus.Planner, 1}
}

// version is the round whose plan a turn reads.
func (t turn) version() int {
	if t.role == consensus.Planner {
		return t.round - 1
	}
	return t.round
}

const functionsInFile = 40

func sourcePath(name string) string { return "src/" + name + ".go" }

func functionName(file string, i int) string { return fmt.Sprintf("%sStep%d", file, i) }

// source is a file of about 4 KB.
func source(name string) string {
	var code strings.Builder
	code.WriteString("package pay\n\n")
	for i := range functionsInFile {
		fmt.Fprintf(&code, "// %s handles one payment step.\nfunc %[1]s(id string) error {\n\treturn submit(id, %d)\n}\n\n", functionName(name, i), i)
	}
	return code.String()
}
