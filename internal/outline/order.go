package outline

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ralplan/internal/markdown"
)

// This file reads the order of tasks from sentences and arrows, which is always a guess.

// run is one or more tasks named together in a sentence.
type run struct {
	tasks      []numbering
	start, end int
}

// maxRuns bounds the work on one sentence.
const maxRuns = 64

// runsIn finds the tasks that folded text names. A bare number counts only where bare is set, or after "#".
func runsIn(text string, bare bool) []run {
	var runs []run
	for i := 0; i < len(text) && len(runs) < maxRuns; i++ {
		if !utf8.RuneStart(text[i]) || i > 0 && isWordByte(text[i]) && (isWordByte(text[i-1]) || text[i-1] == '.') {
			continue
		}
		n, length := taskAt(text[i:min(len(text), i+40)], bare || i > 0 && text[i-1] == '#' || isDigit(text[i]) && standsForTask(text, i))
		if last := len(runs) - 1; last >= 0 && onlyJoins(text[runs[last].end:i]) {
			if length == 0 {
				n, length = taskAt(text[i:min(len(text), i+40)], words().Joiner.in(text[runs[last].end:i]) || i == runs[last].end+1 && text[i-1] != ' ')
			}
			if length > 0 {
				runs[last].tasks, runs[last].end = append(runs[last].tasks, n), i+length
			}
		} else if length > 0 {
			runs = append(runs, run{[]numbering{n}, i, i + length})
		}
		i += max(length-1, 0)
	}
	return runs
}

// standsForTask tells "after 2)", "(needs 2)" and "2 の後" from "after 2 attempts".
func standsForTask(text string, i int) bool {
	text = text[:min(len(text), i+2*maxTerm)]
	v, rest := words(), strings.TrimLeft(text[i:], "0123456789.")
	next := strings.TrimLeft(rest, " )")
	if particle := v.Particle.prefix(next); particle > 0 {
		return v.Awaits.ends(text[:i]) || v.Awaited.prefix(strings.TrimLeft(next[particle:], " ")) > 0 && !v.Denial.in(firstClause(next)) && len(text[i:])-len(rest) == 1
	}
	ends := next == "" || text[len(text)-len(rest)-1] == '.' || strings.IndexAny(rest, ")]。") == 0 || v.Awaited.prefix(next) > 0
	return ends && v.Awaits.ends(text[:i])
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return isLatin(c) || isDigit(c) || c == '_' }

func onlyJoins(between string) bool {
	return len(between) < 16 && strings.Trim(words().Joiner.strip(between), " ,、+&/・#") == ""
}

// taskAt reads the task that opens text, and returns its length.
func taskAt(text string, bare bool) (numbering, int) {
	v := words()
	if isDigit(text[0]) || strings.HasPrefix(text, "第") || v.Unit.prefix(text)+v.LooseUnit.prefix(text) > 0 || isLatin(text[0]) && len(text) > 2 && (isDigit(text[1]) || isDigit(text[2])) {
		if n, found := unitNumbering(text, text); found && (!isLatin(n.id[0]|0x20) || strings.ContainsAny(n.id, "0123456789") || !n.loose) {
			return n, len(n.name)
		}
	}
	if bare && isDigit(text[0]) {
		if number := taskNumber().FindString(text); number != "" {
			return numbering{id: canonicalID(number), name: number}, len(number)
		}
	}
	return numbering{}, 0
}

var plainOrder = strings.NewReplacer("tasks ", "task ", "steps ", "step ", "phases ", "phase ", "*", "", "`", "", "no.", "#")

// circled keeps "③" a task, where folding would leave a bare number.
func circled(text string) string {
	var b strings.Builder
	for _, r := range text {
		if '①' <= r && r <= '⑳' {
			b.WriteByte('#')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// numbered folds text, and writes a task that it names by title as "#2".
func (r foreignReader) numbered(text string) string {
	return r.titles.Replace(plainOrder.Replace(fold(circled(text))))
}

func titlesAsNumbers(tasks []*Task) *strings.Replacer {
	var pairs []string
	for _, task := range tasks[:min(len(tasks), maxRuns)] {
		if title := plainOrder.Replace(fold(task.Title)); weight(title) > 1 && task.Lines[0].Kind == markdown.Heading && isDigit(task.ID[0]) {
			pairs = append(pairs, `"`+title+`"`, "#"+task.ID, "「"+title+"」", "#"+task.ID, "“"+title+"”", "#"+task.ID)
			if task.unit == "" {
				pairs = append(pairs, title, "#"+task.ID)
			}
		}
	}
	return strings.NewReplacer(pairs...)
}

// order reads "after step 3", "3단계 완료 후", "Step 2 needs Step 1" and "1 → 2 → 3".
func (r foreignReader) order(i int) {
	line, owner := r.Body[i], r.owners[r.Body[i].Number]
	label, _ := labelOf(line)
	if heading := r.scopes[i].heading; owner == nil && heading >= 0 && !isOrderLabel(label) {
		label = r.Body[heading].Text
	}
	listed, text := owner == nil && isOrderLabel(label), line.Text
	if !line.Prose() && (line.Kind != markdown.Code || !listed) || owner != nil && isDependsLabel(label) {
		return
	}
	if owner != nil && owner.Line == line.Number && line.Kind != markdown.Row {
		text = strings.Replace(text, numberingOf(text).name, "", 1)
	}
	text = r.numbered(text)
	if !listed && !mayNameTask(text) {
		return
	}
	for _, sentence := range sentences(text) {
		runs := runsIn(sentence, listed)
		if !r.arrows(line, sentence, runs) {
			r.waits(line, owner, sentence, runs)
		}
	}
}

func isOrderLabel(label string) bool {
	label = fold(label)
	return weight(label) <= 4 && (words().Depends.in(label) || words().Order.in(label))
}

// mayNameTask spares most lines the search.
func mayNameTask(text string) bool {
	return strings.ContainsAny(text, "0123456789") || words().Unit.in(text)
}

// waits gives the tasks that a sentence waits for to the task that it names first, or else to its own.
func (r foreignReader) waits(line markdown.Line, owner *Task, sentence string, runs []run) {
	var needs, others []numbering
	for _, run := range runs {
		switch first := run.tasks[0]; {
		case isAwaited(sentence[:run.start], sentence[run.end:], len(runs) == 1):
			needs = append(needs, run.tasks...)
		case owner != nil && r.index.isBeyond(first):
			r.guess(owner, line.Number, run.tasks[:1])
		case others == nil && (owner == nil || weight(sentence[:run.start]) == 0):
			others = run.tasks
		}
	}
	if others == nil && owner != nil {
		r.guess(owner, line.Number, needs)
	}
	for _, n := range others {
		if task := r.index.find(n, owner); task != nil {
			r.guess(task, line.Number, needs)
		}
	}
}

// isAwaited reads the words on each side of a task. If its sentence names no other, they may stand further off.
func isAwaited(before, after string, alone bool) bool {
	v := words()
	before, after = before[max(0, len(before)-2*maxTerm):], strings.TrimLeft(after[:min(len(after), 4*maxTerm)], " )")
	for range 2 {
		if v.Awaited.prefix(after) == 0 {
			after = strings.TrimLeft(after[v.Particle.prefix(after):], " ")
		}
	}
	switch clause := before[strings.LastIndexAny(before, ",(:")+1:]; {
	case v.Awaits.ends(before):
		return !v.Denial.ends(v.Awaits.strip(before)) && (!v.Denial.in(clause) || containsAny(clause, "until", "before"))
	case v.Awaited.prefix(after) > 0:
		return !v.Denial.in(after[:min(len(firstClause(after)), maxTerm)])
	default:
		return alone && (v.Depends.in(clause) || v.Relies.in(clause) || v.Sooner.in(after)) && !v.Leads.in(clause+" "+after) && !v.Denial.in(clause)
	}
}

// arrows reads a chain of tasks. Its first link shows which way the plan draws them.
func (r foreignReader) arrows(line markdown.Line, sentence string, runs []run) (found bool) {
	for j := 1; j < len(runs); j++ {
		between := strings.Trim(brackets().ReplaceAllString(sentence[runs[j-1].end:runs[j].start], ""), " #()[]{}")
		if !slices.Contains([]string{"→", "->", "-->", "⇒", "=>", "←", "<-"}, between) {
			continue
		}
		first, then := runs[j-1].tasks, runs[j].tasks
		if a, b := r.index.find(first[0], nil), r.index.find(then[0], nil); *r.arrowsPoint == 0 && a != nil && b != nil {
			*r.arrowsPoint = b.Line - a.Line
		}
		if found = true; *r.arrowsPoint < 0 {
			first, then = then, first
		}
		for _, n := range then {
			if task := r.index.find(n, nil); task != nil {
				r.guess(task, line.Number, first)
			}
		}
	}
	return found
}

func (r foreignReader) guess(task *Task, line int, needs []numbering) {
	for _, n := range r.index.expandRanges(needs) {
		if other := r.index.find(n, task); other != task && (other != nil || r.index.lacks(n)) && !task.justListed(line, other) {
			task.DependsOn = append(task.DependsOn, Dependency{line, n.name, other, true})
		}
	}
}

// justListed reports whether a label in that line has already given the dependency.
func (t *Task) justListed(line int, other *Task) bool {
	return slices.ContainsFunc(t.DependsOn[max(0, len(t.DependsOn)-maxRuns):], func(d Dependency) bool { return d.Line == line && d.Task == other })
}
