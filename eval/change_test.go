package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ralplan/internal/git"
	"ralplan/internal/planning"
	"ralplan/internal/sample"
)

func TestTheCheckoutHoldsNothingOfTheCommit(t *testing.T) {
	isolate(t)
	ctx, clone, folder := t.Context(), t.TempDir(), t.TempDir()
	must(t, sample.Init(ctx, clone))
	for _, file := range []string{"pay/retry.go", "pay/retry_test.go", "docs/retry.md"} {
		must(t, os.WriteFile(filepath.Join(clone, file), []byte("the answer\n"), 0o644))
	}
	inClone := func(args ...string) string {
		out, err := git.Run(ctx, clone, args...)
		must(t, err)
		return out
	}
	inClone("add", ".")
	inClone("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Retry")
	commit := inClone("rev-parse", "HEAD")
	// As in a partial clone, one file is absent and the rest is in a promisor pack.
	absent := inClone("rev-parse", "HEAD:README.md")
	must(t, os.Remove(filepath.Join(clone, ".git", "objects", absent[:2], absent[2:])))
	pack := inClone("pack-objects", "--all", "--missing=allow-any", ".git/objects/pack/pack")
	must(t, os.WriteFile(filepath.Join(clone, ".git", "objects", "pack", "pack-"+pack+".promisor"), nil, 0o644))

	touched, err := touchedSources(ctx, clone, commit)
	if err != nil || !slices.Equal(touched, []string{"pay/retry.go"}) {
		t.Errorf("touched %v, %v; want pay/retry.go alone", touched, err)
	}
	must(t, checkOutParent(ctx, clone, commit, folder))
	if head, err := git.Run(ctx, folder, "rev-parse", "HEAD"); err != nil || head != inClone("rev-parse", "HEAD^") {
		t.Errorf("the checkout is at %s (%v), not at the parent", head, err)
	}
	_, err = os.Stat(filepath.Join(folder, "pay", "charge.go"))
	must(t, err)
	for _, object := range []string{commit, inClone("rev-parse", "HEAD:pay/retry.go")} {
		if _, err := git.Run(ctx, folder, "cat-file", "-e", object); err == nil {
			t.Errorf("the checkout holds %s", object)
		}
	}
}

func TestOnlyTheSourceFilesOfTasksScore(t *testing.T) {
	content, err := cases.ReadFile("cases/gateway-log.md")
	must(t, err)
	// The plan edits the first two, cites the third, and creates pay/log.go besides.
	p := planned{
		attempt: &attempt{report: planning.Report{Rounds: 3}},
		touched: []string{"pay/charge.go", "pay/refund.go", "shop/checkout.go"},
	}
	p.score(string(content))
	var out bytes.Buffer
	printPlans(&out, []planned{p})
	contains(t, out.String(), "| 2 of 3 | 1 | 3 | no |", "| shop/checkout.go |",
		"66% (target: 85%): MISSED", "rounds: 3 (target: at most 2): MISSED", "(target: at most 12 KB): met")

	out.Reset()
	printPlans(&out, []planned{p, {attempt: &attempt{report: planning.Report{Status: planning.Waiting}}}})
	contains(t, out.String(), "| waiting |", "66% (target: 85%): so far")
}

func TestAMissingCloneSaysWhereItBelongs(t *testing.T) {
	isolate(t)
	clones := t.TempDir()
	err := run(t.Context(), []string{"-work", t.TempDir(), "-repos", clones, "-only", "restic"}, &bytes.Buffer{})
	if err == nil {
		t.Fatal("no error")
	}
	contains(t, err.Error(), "restic/restic: clone it with its history into "+filepath.Join(clones, "restic"))
}
