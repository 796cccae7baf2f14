package web

import (
	"fmt"
	"net/http"

	"ralplan/internal/approval"
	"ralplan/internal/check"
	"ralplan/internal/plan"
	"ralplan/internal/prose"
	"ralplan/internal/repo"
	"ralplan/internal/text"
)

// view is one text of the plan. Its blocks hold every word of that text, and an
// approval names its digest.
type view struct {
	// Name and Digest are empty for a draft that a run has not saved.
	Name      string        `json:"name"`
	Digest    string        `json:"digest"`
	Title     string        `json:"title"`
	Consensus string        `json:"consensus"`
	Mode      plan.Mode     `json:"mode"`
	Base      string        `json:"base"`
	Blocks    []prose.Block `json:"blocks,omitempty"`
	Source    string        `json:"source"`
	Waves     [][]taskNode  `json:"waves,omitempty"`

	Commands []string      `json:"commands,omitempty"`
	Rights   string        `json:"rights"`
	Warnings []prose.Spans `json:"warnings,omitempty"`
	Errors   []prose.Spans `json:"errors,omitempty"`
	// Next are the commands that carry out the plan once it is approved.
	Next []string `json:"next,omitempty"`

	Debates  []debate  `json:"debates,omitempty"`
	Versions []version `json:"versions,omitempty"`
}

type taskNode struct {
	ID        int    `json:"id"`
	Title     string `json:"title"`
	Files     int    `json:"files"`
	DependsOn []int  `json:"depends_on,omitempty"`
}

func (s *Server) view(r *http.Request, _ nothing) (view, error) {
	sub, err := s.subject()
	if err != nil {
		return view{}, err
	}
	checkout, err := s.repoNow()
	if err != nil {
		return view{}, err
	}
	var d approval.Dossier
	if sub.path != "" {
		if d, err = approval.Prepare(r.Context(), checkout, sub.path, s.options.Check); err != nil {
			return view{}, err
		}
	} else if draft := sub.run.State.Draft; draft != nil {
		d.Text, d.Plan.Draft = draft.Body, plan.ParseBody(draft.Body)
	} else {
		d.Plan.Draft.Title = text.Line(sub.run.State.Terms.Task)
	}
	header, ink := d.Plan.Header, citer{checkout}
	v := view{
		Name: text.Printable(sub.name), Digest: d.Digest, Title: prose.Inline(d.Plan.Draft.Title).String(),
		Consensus: text.Printable(header.Consensus), Mode: header.Mode, Base: text.Printable(header.Base),
		Blocks: ink.blocks(d.Text), Source: text.Printable(d.Text), Waves: waves(d.Plan.Draft), Rights: approval.Rights,
	}
	for _, command := range d.Commands {
		v.Commands = append(v.Commands, text.Printable(command))
	}
	for _, warning := range d.Warnings {
		v.Warnings = append(v.Warnings, ink.line(warning))
	}
	for _, f := range d.Errors {
		v.Errors = append(v.Errors, ink.line(describe(f)))
	}
	if sub.path != "" {
		v.Next = s.options.Next(sub.path)
	}
	v.Debates, v.Versions = debates(sub.runs, ink), versions(sub.runs, d.Text)
	return v, nil
}

func describe(f check.Finding) string {
	return fmt.Sprintf("Line %d: %s (%s)", f.Line, f.Message, f.Rule)
}

func waves(draft plan.Draft) [][]taskNode {
	var drawn [][]taskNode
	for _, wave := range draft.Waves() {
		var nodes []taskNode
		for _, task := range wave {
			nodes = append(nodes, taskNode{task.ID, prose.Inline(task.Title).String(), len(task.Files), task.DependsOn})
		}
		drawn = append(drawn, nodes)
	}
	return drawn
}

// citer reads markdown, and keeps only the citations of files that exist.
type citer struct{ repo *repo.Repo }

func (c citer) line(words string) prose.Spans { return c.sift(prose.Inline(words)) }

func (c citer) blocks(document string) []prose.Block {
	blocks := prose.Blocks(document)
	for _, block := range blocks {
		c.sift(block.Spans)
		for _, row := range block.Rows {
			for _, cell := range row {
				c.sift(cell)
			}
		}
	}
	return blocks
}

func (c citer) sift(spans prose.Spans) prose.Spans {
	for i, span := range spans {
		if span.Cites != nil && !c.repo.Has(span.Cites.Path) {
			spans[i].Cites = nil
		}
	}
	return spans
}
