package web

import (
	"fmt"
	"net/http"

	"ralplan/internal/check"
	"ralplan/internal/plan"
	"ralplan/internal/text"
)

// How much of a file a citation opens.
const (
	linesBefore = 4
	linesAfter  = 14
	maxLines    = 400
	maxLineSize = 500
)

// excerpt is cited code, with some lines around it.
type excerpt struct {
	Path  string   `json:"path"`
	First int      `json:"first"`
	Lines []string `json:"lines"`
	// From and To are the cited lines, where they are now.
	From int    `json:"from"`
	To   int    `json:"to"`
	Note string `json:"note,omitempty"`
}

// code reads through the roles' own view of the repository, so the page sees no
// key file and no secret that a role could not.
func (s *Server) code(_ *http.Request, cited plan.Citation) (excerpt, error) {
	checkout, err := s.repoNow()
	if err != nil {
		return excerpt{}, err
	}
	lines, err := checkout.Lines(cited.Path)
	if err != nil {
		return excerpt{}, err
	}
	e := excerpt{Path: text.Printable(cited.Path), Lines: []string{}}
	if found, err := check.Locate(checkout, cited); err != nil {
		e.Note = text.Printable(err.Error())
	} else if found.Line != cited.Line {
		e.Note, cited = fmt.Sprintf("moved from line %d", cited.Line), found
	}
	e.From, e.To = cited.Line, max(cited.Line, cited.To)
	e.First = max(min(e.From, len(lines))-linesBefore, 1)
	last := min(len(lines), max(min(e.To, len(lines)), e.First+linesBefore)+linesAfter, e.First+maxLines)
	for _, line := range lines[e.First-1 : last] {
		e.Lines = append(e.Lines, text.Printable(fmt.Sprintf("%.*s", maxLineSize, line)))
	}
	return e, nil
}
