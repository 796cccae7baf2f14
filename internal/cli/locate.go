package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ralplan/internal/plan"
	"ralplan/internal/store"
	"ralplan/internal/text"
)

// maxListed is how many candidates an error lists.
const maxListed = 10

// planPath returns the absolute path of the plan that args names. With no
// argument it is the one plan that has a wanted status.
func (a *app) planPath(args []string, wanted ...plan.Status) (string, error) {
	plans, err := a.store()
	if err != nil {
		return "", err
	}
	if len(args) > 0 {
		return namedPlan(plans, args[0])
	}
	names, err := plans.Plans()
	if err != nil {
		return "", err
	}
	if len(names) > 1 && len(wanted) > 0 {
		ledger, err := a.ledger()
		if err != nil {
			return "", err
		}
		if fitting := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			content, err := text.ReadFile(plans.Path(name))
			return err != nil || !slices.Contains(wanted, ledger.Status(plans.Path(name), content))
		}); len(fitting) > 0 {
			names = fitting
		}
	}
	if len(names) == 0 {
		return "", errors.New(`there is no plan in .omc/plans; make one with: ralplan "task"`)
	}
	name, err := only("plan", names, func(name string) string { return relative(plans.Path(name)) })
	return plans.Path(name), err
}

// namedPlan finds a plan by its path or its name. A folder hides no plan of its name.
func namedPlan(plans store.Store, arg string) (string, error) {
	paths := []string{arg, plans.Path(arg), plans.Path(store.PlanNamed(arg))}
	for _, folder := range []bool{false, true} {
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil && info.IsDir() == folder {
				return realPath(path)
			}
		}
	}
	if near, ok := nearestPlan(plans, arg); ok {
		return "", fmt.Errorf("there is no plan %q; did you mean %s?", arg, near)
	}
	return "", fmt.Errorf("there is no plan %q; `ralplan list` shows the plans", arg)
}

// nearestPlan returns the name that arg spells, or misspells.
func nearestPlan(plans store.Store, arg string) (string, bool) {
	return text.Nearest(planSlug(arg), planSlugs(plans))
}

// realPath resolves the folders of path as the repository's root is resolved.
func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(path))
	return filepath.Join(folder, filepath.Base(path)), err
}

func planSlug(path string) string { return strings.TrimSuffix(filepath.Base(path), ".md") }

func planSlugs(plans store.Store) (slugs []string) {
	paths, _ := plans.Plans() // they are only suggestions
	for _, path := range paths {
		slugs = append(slugs, planSlug(path))
	}
	return slugs
}

// runID returns the run that args names. With no argument it is the one
// unfinished run, or the latest if all have ended.
func (a *app) runID(args []string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	runs, err := a.store()
	if err != nil {
		return "", err
	}
	ids, err := runs.Unfinished()
	if err != nil {
		return "", err
	}
	if len(ids) == 0 {
		return a.latestRun()
	}
	return only("unfinished run", ids, func(id string) string {
		run, err := runs.Load(id)
		if err != nil {
			return id + "  (unreadable)"
		}
		return fmt.Sprintf("%s  %s  %.60s", id, run.Updated.Local().Format("Jan 2 15:04"), text.Line(run.State.Terms.Task))
	})
}

func (a *app) latestRun() (string, error) {
	runs, err := a.store()
	if err != nil {
		return "", err
	}
	ids, err := runs.Runs()
	if err != nil {
		return "", err
	}
	if len(ids) == 0 {
		return "", errors.New(`there is no run here yet; start one with: ralplan "task"`)
	}
	return ids[0], nil
}

// only returns the one candidate, or an error that lists them.
func only(noun string, candidates []string, describe func(string) string) (string, error) {
	if len(candidates) == 1 {
		return candidates[0], nil
	}
	lines := []string{fmt.Sprintf("there are %s; name one:", text.Count(len(candidates), noun))}
	for _, candidate := range candidates[:min(len(candidates), maxListed)] {
		lines = append(lines, describe(candidate))
	}
	return "", errors.New(strings.Join(lines, "\n  "))
}

// relative returns an absolute path as seen from the working folder.
func relative(path string) string {
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	if short, err := filepath.Rel(here, path); err == nil {
		return filepath.ToSlash(short)
	}
	return path
}

// quoted returns word as it must be typed in a shell.
func quoted(word string) string {
	if safe, err := syntax.Quote(word, syntax.LangBash); err == nil {
		return safe
	}
	return word
}
