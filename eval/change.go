package main

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/store"
	"ralplan/internal/text"
)

//go:embed changes.toml
var changesFile []byte

// change is a real commit, to be planned from its parent.
type change struct {
	Repository, Commit string
	Risk, Language     string
	Request            string
}

// planned is a change, and how its plan compares with the commit, if there is one yet.
type planned struct {
	*attempt
	change
	touched []string // the commit's source files
	missed  []string // those of them that no task names
	named   int      // the source files that tasks name, touched or not
	size    int      // of the plan's file, in bytes
}

func changes() ([]change, error) {
	var file struct{ Changes []change }
	err := toml.Unmarshal(changesFile, &file)
	return file.Changes, err
}

func (h *harness) planChanges(ctx context.Context, clones string) ([]planned, error) {
	all, err := changes()
	if err != nil {
		return nil, err
	}
	var results []planned
	for _, c := range all {
		if h.wanted.MatchString(c.Repository) {
			results = append(results, h.planChange(ctx, clones, c))
		}
	}
	return results, nil
}

func (h *harness) planChange(ctx context.Context, clones string, c change) planned {
	clone := findClone(clones, c.Repository)
	touched, err := touchedSources(ctx, clone, c.Commit)
	if err != nil {
		failed := &attempt{name: c.Repository, err: fmt.Errorf("clone it with its history into %s: %w", clone, err)}
		h.attempts = append(h.attempts, failed)
		return planned{attempt: failed, change: c}
	}
	result := planned{change: c, touched: touched}
	result.attempt = h.try(ctx, c.Repository, func(ctx context.Context, folder string) (planning.Request, error) {
		return planning.Request{Task: c.Request}, checkOutParent(ctx, clone, c.Commit, folder)
	})
	if result.unfinished() == "" {
		var content string
		content, result.err = text.ReadFile(store.Open(result.folder).Path(result.report.Plan))
		result.score(content)
	}
	return result
}

// score counts only the files of tasks: one that is merely cited is not planned for.
func (p *planned) score(content string) {
	named := map[string]bool{}
	for _, task := range plan.ParseBody(plan.Body(content)).Tasks {
		for _, file := range task.Files {
			if isSource(file.Path) {
				named[file.Path] = true
			}
		}
	}
	p.missed = slices.DeleteFunc(slices.Clone(p.touched), func(file string) bool { return named[file] })
	p.named, p.size = len(named), len(content)
}
