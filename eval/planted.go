package main

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ralplan/internal/consensus"
	"ralplan/internal/plan"
	"ralplan/internal/planning"
	"ralplan/internal/sample"
)

// Each NAME.md is a sound plan for the sample repository, and NAME.toml its flaw.
//
//go:embed cases
var cases embed.FS

// flaw turns a sound plan into its flawed twin. Its kind and label are model-labelled.
type flaw struct {
	Kind, Label string
	Edits       []plan.Edit
}

// specimen is a plan to review.
type specimen struct {
	name, text string
	flaw       *flaw // nil if the plan is sound
}

// reviewed is a specimen and the reviewers' verdict on it, if there is one yet.
type reviewed struct {
	*attempt
	flaw    *flaw
	verdict consensus.Verdict
}

func (h *harness) reviewPlans(ctx context.Context) ([]reviewed, error) {
	all, err := specimens()
	if err != nil {
		return nil, err
	}
	var results []reviewed
	for _, s := range all {
		if !h.wanted.MatchString(s.name) {
			continue
		}
		result := reviewed{attempt: h.try(ctx, s.name, s.setup), flaw: s.flaw}
		if result.unfinished() == "" {
			offer, _ := result.report.Source.State.Best()
			result.verdict = offer.Verdict
		}
		results = append(results, result)
	}
	return results, nil
}

func (s specimen) setup(ctx context.Context, folder string) (planning.Request, error) {
	request := planning.Request{Job: consensus.Reviewing, Plan: filepath.Join(folder, ".omc", "plans", "plan.md")}
	if err := sample.Init(ctx, folder); err != nil {
		return request, err
	}
	if err := os.MkdirAll(filepath.Dir(request.Plan), 0o755); err != nil {
		return request, err
	}
	return request, os.WriteFile(request.Plan, []byte(s.text), 0o644)
}

// specimens returns each sound plan, followed by its flawed twin.
func specimens() ([]specimen, error) {
	files, err := fs.Glob(cases, "cases/*.md")
	if err != nil {
		return nil, err
	}
	var all []specimen
	for _, file := range files {
		pair, err := twins(strings.TrimSuffix(file, ".md"))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		all = append(all, pair...)
	}
	return all, nil
}

func twins(stem string) ([]specimen, error) {
	source, err := cases.ReadFile(stem + ".md")
	if err != nil {
		return nil, err
	}
	header, err := plan.ParseHeader(string(source))
	if err != nil {
		return nil, err
	}
	recipe, err := cases.ReadFile(stem + ".toml")
	if err != nil {
		return nil, err
	}
	var planted flaw
	if err := toml.Unmarshal(recipe, &planted); err != nil {
		return nil, err
	}
	sound := plan.Body(string(source))
	flawed, err := plan.Apply(sound, planted.Edits)
	if err != nil {
		return nil, err
	}
	return []specimen{
		{path.Base(stem) + "/sound", plan.Compose(header, sound, plan.Record{}), nil},
		{path.Base(stem) + "/flawed", plan.Compose(header, flawed, plan.Record{}), &planted},
	}, nil
}
