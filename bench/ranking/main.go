// Ranking measures `ralplan context` on the history of any repositories: given a
// commit's description and its parent's files, are the source files that it
// changed among the first five?
//
//	go run ./bench/ranking [-commits N] [-subject] REPOSITORY...
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"slices"

	"ralplan/internal/evidence"
	"ralplan/internal/repo"
)

const top = 5

// recalls is the share of a commit's source files that each method found.
type recalls struct{ bm25, bm25Source, noHistory, ralplan float64 }

func main() {
	commits := flag.Int("commits", 100, "commits to measure in each repository")
	subjectOnly := flag.Bool("subject", false, "give only the first line of each description")
	flag.Parse()
	if flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: ranking [-commits N] [-subject] REPOSITORY...")
		os.Exit(2)
	}
	if err := run(flag.Args(), *commits, *subjectOnly); err != nil {
		fmt.Fprintln(os.Stderr, "ranking:", err)
		os.Exit(1)
	}
}

func run(dirs []string, commits int, subjectOnly bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	fmt.Println("| repository | commits | BM25 | BM25, source only | ralplan, no history | ralplan | gain on BM25 |")
	fmt.Println("| --- | --- | --- | --- | --- | --- | --- |")
	var all []recalls
	for _, dir := range dirs {
		r, err := repo.Open(dir)
		if err != nil {
			return err
		}
		changes, err := choose(ctx, r.Root(), commits)
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		results := make([]recalls, len(changes))
		for i, c := range changes {
			if subjectOnly {
				c.body = ""
			}
			if results[i], err = measure(ctx, r, c); err != nil {
				return fmt.Errorf("%s at %s: %w", dir, c.parent, err)
			}
		}
		printRow(filepath.Base(r.Root())+" at "+r.Head(), results)
		all = append(all, results...)
	}
	printRow("all", all)
	return nil
}

// measure ranks at the commit's parent, which knows nothing of the commit or of any later one.
func measure(ctx context.Context, now *repo.Repo, c change) (recalls, error) {
	r, err := now.At(c.parent)
	if err != nil {
		return recalls{}, err
	}
	task, changed := c.subject+"\n"+c.body, c.sources
	baseline, err := bm25(ctx, r, task)
	if err != nil {
		return recalls{}, err
	}
	files, err := evidence.Rank(ctx, r, task, math.MaxInt)
	result := recalls{bm25: recall(baseline, changed), ralplan: recall(pathsOf(files), changed)}
	result.bm25Source = recall(slices.DeleteFunc(baseline, func(path string) bool { return !isSource(path) }), changed)
	slices.SortFunc(files, func(a, b evidence.File) int {
		return cmp.Or(cmp.Compare(b.Score-b.History, a.Score-a.History), cmp.Compare(a.Path, b.Path))
	})
	result.noHistory = recall(pathsOf(files), changed)
	return result, err
}

func pathsOf(files []evidence.File) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return paths
}

func recall(ranked, changed []string) float64 {
	found := 0
	for _, path := range ranked[:min(top, len(ranked))] {
		if slices.Contains(changed, path) {
			found++
		}
	}
	return float64(found) / float64(len(changed))
}

// printRow gives the means in per cent, and the gain's 95% interval.
func printRow(name string, results []recalls) {
	n := float64(len(results))
	mean := func(of func(recalls) float64) float64 {
		total := 0.0
		for _, result := range results {
			total += of(result)
		}
		return total / n
	}
	gain := mean(func(r recalls) float64 { return r.ralplan - r.bm25 })
	variance := mean(func(r recalls) float64 { return (r.ralplan - r.bm25 - gain) * (r.ralplan - r.bm25 - gain) })
	fmt.Printf("| %s | %d | %.1f | %.1f | %.1f | %.1f | %+.1f ± %.1f |\n", name, len(results),
		100*mean(func(r recalls) float64 { return r.bm25 }), 100*mean(func(r recalls) float64 { return r.bm25Source }),
		100*mean(func(r recalls) float64 { return r.noHistory }), 100*mean(func(r recalls) float64 { return r.ralplan }),
		100*gain, 196*math.Sqrt(variance/n))
}
