package plan

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ralplan/internal/markdown"
)

// Apply makes the edits in order, all or none, and brings the ADR's derived
// lines up to date. Its error tells the author of the edits what to send instead.
func Apply(body string, edits []Edit) (string, error) {
	body = lineFeeds(body)
	for i, edit := range edits {
		edit.Find, edit.Replace = lineFeeds(edit.Find), clean(edit.Replace)
		changed, err := edit.apply(body)
		if err == nil {
			err = keptSound(body, changed)
		}
		if err != nil {
			return "", fmt.Errorf("edit %d (section %q): %w", i+1, edit.Section, err)
		}
		body = changed
	}
	return strings.Trim(refreshADR(body), "\n") + "\n", nil
}

func (e Edit) apply(body string) (string, error) {
	lines := markdown.Parse(body)
	at, err := findHeading(lines, e.Section)
	switch {
	case err != nil:
		return "", err
	case at < 0 && (e.Find != "" || strings.TrimSpace(e.Replace) == ""):
		return "", fmt.Errorf("there is no such section; the headings are: %s", headingList(lines))
	case at < 0:
		return addSection(lines, bareHeading(e.Section), e.Replace), nil
	}
	section := lines.Under(at)
	if e.Find == "" {
		if section[0].Level == 1 && !strings.Contains(e.Replace, "\n## ") {
			section = section[:1]
		}
		replacement := e.Replace
		if strings.TrimSpace(replacement) != "" && !opensAtLevel(replacement, section[0].Level) {
			replacement = joinBlocks(section[0].Raw, replacement)
		}
		return joinBlocks(lines[:at].String(), replacement, lines[at+len(section):].String()), nil
	}
	text := section.String()
	switch count := strings.Count(text, e.Find); {
	case count > 1:
		return "", fmt.Errorf("%q occurs %d times in that section; add words around it until it occurs once", e.Find, count)
	case count == 0:
		return "", notFound(lines, e.Find)
	}
	return lines[:at].String() + strings.Replace(text, e.Find, e.Replace, 1) + lines[at+len(section):].String(), nil
}

// findHeading returns the index of the heading that name is, or else opens, or -1.
func findHeading(lines markdown.Lines, name string) (int, error) {
	var whole, opened []int
	name = bareHeading(name)
	key := headingKey(name)
	for i, line := range lines {
		switch {
		case line.Kind != markdown.Heading:
		case strings.EqualFold(line.Text, name):
			whole = append(whole, i)
		case headingKey(line.Text) == key, line.Level == 1 && key == "title":
			opened = append(opened, i)
		}
	}
	if len(whole) == 0 {
		whole = opened
	}
	switch len(whole) {
	case 0:
		return -1, nil
	case 1:
		return whole[0], nil
	}
	return 0, fmt.Errorf("%d sections have that heading; give the whole heading, or name the section that holds them", len(whole))
}

func bareHeading(s string) string { return strings.TrimSpace(strings.TrimLeft(s, "# ")) }

// headingKey reduces "Task 3: Retry" to "task 3", and "Option B" and "B. Queue" to "b".
func headingKey(heading string) string {
	if match := taskHeading().FindStringSubmatch(heading); match != nil {
		return "task " + match[1]
	}
	heading = strings.TrimPrefix(strings.ToLower(heading), "option ")
	if optionHeading().MatchString(heading) {
		return heading[:1]
	}
	return heading
}

func headingList(lines markdown.Lines) string {
	var names []string
	for _, line := range lines {
		if line.Kind == markdown.Heading {
			names = append(names, strconv.Quote(line.Text))
		}
	}
	return strings.Join(names, ", ")
}

func notFound(lines markdown.Lines, find string) error {
	at := strings.Index(lines.String(), find)
	for _, line := range slices.Backward(lines) {
		if line.Kind == markdown.Heading && line.Offset <= at {
			return fmt.Errorf("%q is not in that section, but in %q", find, line.Text)
		}
	}
	return fmt.Errorf("%q is not in that section as earlier edits left it; copy the text exactly, or leave out find and send the whole section", find)
}

// opensAtLevel reports whether text starts with a heading that is no subheading at that level.
func opensAtLevel(text string, level int) bool {
	lines := markdown.Parse(strings.TrimSpace(text))
	return len(lines) > 0 && lines[0].Kind == markdown.Heading && lines[0].Level <= level
}

// addSection puts a new section where the format has it, and any other before the ADR.
func addSection(lines markdown.Lines, name, text string) string {
	level, last := 2, HeadingVerification // the last of the format's headings that precedes it
	key := headingKey(name)
	if i := slices.IndexFunc(headings, func(h heading) bool { return strings.EqualFold(h.name, name) }); i >= 0 {
		level, name, last = headings[i].level, headings[i].name, headings[i].name
	} else if strings.HasPrefix(key, "task ") {
		level, last = 3, HeadingTasks
	} else if len(key) == 1 {
		level, last = 4, HeadingOptions
	}
	if !opensAtLevel(text, level) {
		if first, _, _ := strings.Cut(strings.TrimSpace(text), "\n"); headingKey(bareHeading(first)) == key {
			name, text = bareHeading(first), strings.TrimSpace(text)[len(first):]
		}
		text = joinBlocks(strings.Repeat("#", level)+" "+name, text)
	}
	at := len(lines)
	for _, later := range headings[slices.IndexFunc(headings, func(h heading) bool { return h.name == last })+1:] {
		if section := Find(lines, later.name); section != nil {
			at = section[0].Number - 1
			break
		}
	}
	if id, err := strconv.Atoi(strings.TrimPrefix(key, "task ")); err == nil && level == 3 {
		draft, layout := Read(lines)
		if i := slices.IndexFunc(draft.Tasks, func(t Task) bool { return t.ID > id }); i >= 0 {
			at = layout.Tasks[i].Lines[0].Number - 1
		}
	}
	return joinBlocks(lines[:at].String(), text, lines[at:].String())
}

func joinBlocks(blocks ...string) string {
	var w writer
	for _, block := range blocks {
		if strings.TrimSpace(block) != "" {
			w.block(strings.Trim(block, "\n"))
		}
	}
	return w.String()
}

// keptSound refuses an edit that writes the reviewers' record, or hides the rest of the plan.
func keptSound(before, after string) error {
	const probe = "\n\n# end\n"
	state := func(body string) (recorded, swallowed bool) {
		lines := markdown.Parse(body + probe)
		kept, _ := splitRecord(lines.Body())
		return len(kept) < len(lines), lines[len(lines)-1].Kind != markdown.Heading
	}
	wasRecorded, wasSwallowed := state(before)
	recorded, swallowed := state(after)
	switch {
	case recorded && !wasRecorded:
		return errors.New(`the front matter, the Review section and "Still open" lines are written by ralplan; leave them out`)
	case swallowed && !wasSwallowed:
		return errors.New("it opens a code fence or an HTML comment that nothing closes; close it")
	}
	return nil
}

func refreshADR(body string) string {
	lines := markdown.Parse(body)
	adr := Find(lines, HeadingADR)
	if adr == nil {
		return body
	}
	draft, _ := Read(lines)
	var derived writer
	derived.derived(draft)
	stale := map[int]bool{}
	for _, item := range fieldsOf(adr) {
		for _, line := range item.lines {
			stale[line.Number] = line.Kind != markdown.Blank &&
				(item.label == labelDecision || item.label == labelDrivers || item.label == labelAlternatives)
		}
	}
	at := adr[0].Number
	rest := slices.DeleteFunc(slices.Clone(lines[at:]), func(line markdown.Line) bool { return stale[line.Number] })
	for len(rest) > 0 && rest[0].Text == "" {
		rest = rest[1:]
	}
	if len(rest) > 0 && rest[0].Kind == markdown.Item {
		return joinBlocks(lines[:at].String(), derived.String()+rest.String())
	}
	return joinBlocks(lines[:at].String(), derived.String(), rest.String())
}
