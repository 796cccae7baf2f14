package web

import (
	"errors"
	"net/http"
	"slices"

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
	old, now := passages(before), passages(after)
	changes := []change{}
	for _, d := range lcs.DiffLines(texts(old), texts(now)) {
		changes = append(changes, pair(old[d.Start:d.End], now[d.ReplStart:d.ReplEnd])...)
	}
	return changes
}

// pair sets each removed passage against the added one that it became, if any.
func pair(removed, added []passage) (changes []change) {
	if len(removed) == 1 && len(added) == 1 {
		return []change{{added[0].section, compareWords(removed[0].text, added[0].text)}}
	}
	insert := func(fresh []passage) {
		for _, p := range fresh {
			changes = append(changes, change{p.section, compareWords("", p.text)})
		}
	}
	for _, old := range removed {
		i := successor(old, added)
		if i < 0 {
			changes = append(changes, change{old.section, compareWords(old.text, "")})
			continue
		}
		insert(added[:i])
		changes, added = append(changes, change{added[i].section, compareWords(old.text, added[i].text)}), added[i+1:]
	}
	insert(added)
	return changes
}

// A passage is looked for among the next few, and must keep this share of its text.
const (
	lookahead = 12
	leastKept = 0.4
)

// successor returns the index of the candidate that keeps most of old, or -1.
func successor(old passage, candidates []passage) int {
	best, most := -1, int(leastKept*float64(len(old.text)))
	for i, candidate := range candidates[:min(len(candidates), lookahead)] {
		kept := 0
		for _, p := range compareWords(old.text, candidate.text) {
			if p.Mark == "" {
				kept += len(p.Text)
			}
		}
		if kept > most {
			best, most = i, kept
		}
	}
	return best
}

// passage is a block as plain text, and the heading that it is under.
type passage struct{ text, section string }

func passages(body string) (all []passage) {
	section := ""
	for _, block := range prose.Blocks(body) {
		words := block.Spans.String() + block.Code
		for _, row := range block.Rows {
			for _, cell := range row {
				words += cell.String() + " | "
			}
			words += "\n"
		}
		if block.Kind == prose.Heading {
			section = words
		} else if block.Label != "" {
			words = block.Label + ": " + words
		}
		all = append(all, passage{words, section})
	}
	return all
}

func texts(passages []passage) (all []string) {
	for _, p := range passages {
		all = append(all, p.text)
	}
	return all
}
