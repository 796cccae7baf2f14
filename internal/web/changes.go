package web

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"ralplan/internal/prose"
	"ralplan/internal/text"
)

// comparison names two versions by their ids.
type comparison struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// change is one passage that differs, with the old and the new words in line.
type change struct {
	Section string `json:"section"`
	Parts   []part `json:"parts"`
}

type part struct {
	Text string `json:"text"`
	// Mark is "del" or "ins", and empty for what stayed.
	Mark string `json:"mark,omitempty"`
}

func (s *Server) changes(_ *http.Request, c comparison) ([]change, error) {
	sub, err := s.subject()
	if err != nil {
		return nil, err
	}
	current, _ := text.ReadFile(sub.path) // a draft has no file yet
	all := versions(sub.runs, current)
	from := slices.IndexFunc(all, func(v version) bool { return v.ID == c.From })
	to := slices.IndexFunc(all, func(v version) bool { return v.ID == c.To })
	if from < 0 || to < 0 {
		return nil, errors.New("that version is gone; reload the page")
	}
	return compare(all[from].body, all[to].body), nil
}

func compare(before, after string) []change {
	old, oldSections := passages(before)
	now, nowSections := passages(after)
	changes := []change{}
	for _, d := range lcs.DiffLines(old, now) {
		removed, added := old[d.Start:d.End], now[d.ReplStart:d.ReplEnd]
		if len(removed) == len(added) {
			for i := range added {
				changes = append(changes, change{nowSections[d.ReplStart+i], compareWords(removed[i], added[i])})
			}
			continue
		}
		var section string
		if len(added) > 0 {
			section = nowSections[d.ReplStart]
		} else {
			section = oldSections[d.Start]
		}
		changes = append(changes, change{section, compareWords(strings.Join(removed, "\n"), strings.Join(added, "\n"))})
	}
	return changes
}

// passages returns each block as plain text, and the heading that it is under.
func passages(body string) (texts, sections []string) {
	section := ""
	for _, block := range prose.Blocks(body) {
		passage := block.Spans.String() + block.Code
		for _, row := range block.Rows {
			for _, cell := range row {
				passage += cell.String() + " | "
			}
			passage += "\n"
		}
		if block.Kind == prose.Heading {
			section = passage
		} else if block.Label != "" {
			passage = block.Label + ": " + passage
		}
		texts, sections = append(texts, passage), append(sections, section)
	}
	return texts, sections
}

// bridged is how many unchanged tokens between two changes are taken into them.
// A phrase that is replaced whole reads better than every other word of it.
const bridged = 3

func compareWords(before, after string) []part {
	old, now := tokens(before), tokens(after)
	var edits []lcs.Diff
	for _, d := range lcs.DiffLines(old, now) {
		if last := len(edits) - 1; last >= 0 && d.Start-edits[last].End <= bridged {
			edits[last].End, edits[last].ReplEnd = d.End, d.ReplEnd
		} else {
			edits = append(edits, d)
		}
	}
	var parts []part
	add := func(mark string, words []string) {
		if len(words) > 0 {
			parts = append(parts, part{strings.Join(words, ""), mark})
		}
	}
	done := 0
	for _, d := range edits {
		add("", old[done:d.Start])
		add("del", old[d.Start:d.End])
		add("ins", now[d.ReplStart:d.ReplEnd])
		done = d.End
	}
	add("", old[done:])
	return parts
}

// tokens splits text into words, and into single characters where words have no spaces between them.
func tokens(s string) []string {
	var all []string
	start, inWord := 0, false
	for i, r := range s {
		wordy := (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
		if i > 0 && (!wordy || !inWord) {
			all, start = append(all, s[start:i]), i
		}
		inWord = wordy
	}
	if start < len(s) {
		all = append(all, s[start:])
	}
	return all
}
