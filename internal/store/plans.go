package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"ralplan/internal/atomicfile"
	"ralplan/internal/plan"
	"ralplan/internal/text"
)

// PlanFolder is where plans are saved, relative to the repository.
const PlanFolder = ".omc/plans"

// PlanNamed returns the path of the plan with a name. It may not exist.
func PlanNamed(name string) string { return PlanFolder + "/" + strings.TrimSuffix(name, ".md") + ".md" }

// Plans returns the paths of the saved plans, relative to the repository, the newest first.
func (s Store) Plans() ([]string, error) {
	names, err := s.list(PlanFolder, ".md")
	for i, name := range names {
		names[i] = PlanNamed(name + ".md")
	}
	return names, err
}

// SavePlan writes the run's plan. It replaces only a text that this run wrote,
// or the one in replaces; anything else keeps its name and the plan takes a new one.
func (j *Journal) SavePlan(ctx context.Context, slug, content string, replaces File) error {
	// Two runs must not choose the same free name.
	naming, err := j.store.lock(ctx, "plans")
	for errors.As(err, &BusyError{}) {
		naming, err = j.store.lock(ctx, "plans")
	}
	if err != nil {
		return err
	}
	defer naming.Close()

	name := j.choosePlanName(slug, append(slices.Clone(j.written), replaces))
	if err := j.Append(Entry{Save: &File{Path: name, Digest: plan.Digest(content)}}); err != nil {
		return err
	}
	if err := atomicfile.Write(j.store.Path(name), []byte(content)); err != nil {
		return j.store.writeError(err)
	}
	return nil
}

func (j *Journal) choosePlanName(slug string, ours []File) string {
	for _, file := range ours {
		if path.Dir(file.Path) == PlanFolder && j.store.holds(file) {
			return file.Path
		}
	}
	name := PlanNamed(slug)
	for n := 2; j.store.taken(name); n++ {
		name = PlanNamed(fmt.Sprintf("%s-%d", slug, n))
	}
	return name
}

// holds reports whether a file is still as it was, and no link to elsewhere.
func (s Store) holds(file File) bool {
	if info, err := os.Lstat(s.Path(file.Path)); err != nil || !info.Mode().IsRegular() {
		return false
	}
	content, err := text.ReadFile(s.Path(file.Path))
	return err == nil && plan.Digest(content) == file.Digest
}

func (s Store) taken(name string) bool {
	_, err := os.Lstat(s.Path(name))
	return err == nil
}
