package main

import (
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"ralplan/internal/git"
)

const (
	// stride keeps most commits of one series from being measured side by side.
	stride       = 4
	minWords     = 4
	maxSources   = 5
	maxAllFiles  = 20
	searchFactor = 20 // how many commits are read for each one wanted
)

var (
	sourceName = regexp.MustCompile(`\.(go|py|[cm]?[jt]sx?|rs|java|kt|rb|php|cs|swift|c|cc|cpp|h)$`)
	testName   = regexp.MustCompile(`(^|/)_*(tests?|testdata|testsuite|specs?|e2e|vendor)_*/|(^|/)test_|[._](tests?|spec)\.|Tests?\.`)
	trailer    = regexp.MustCompile(`(?mi)^[a-z-]+-by:.*$`)
)

func isSource(path string) bool { return sourceName.MatchString(path) && !testName.MatchString(path) }

// change is a commit, and the source files of its parent that it edited or deleted.
type change struct {
	parent, subject, body string
	sources               []string
}

// choose takes every fourth of the latest commits that describe a small change to source.
func choose(ctx context.Context, dir string, count int) ([]change, error) {
	log, err := git.Run(ctx, dir, "log", "--min-parents=1", "--max-parents=1", "--no-renames", "--name-status",
		"--format=%x01%P%x00%an%x00%s%x00%b%x00", "-n", strconv.Itoa(count*searchFactor))
	if err != nil {
		return nil, err
	}
	var changes []change
	eligible := 0
	for record := range strings.SplitSeq(log, "\x01") {
		fields := strings.Split(record, "\x00")
		if len(fields) != 5 || strings.Contains(fields[1], "[bot]") || len(strings.Fields(fields[2])) < minWords {
			continue
		}
		c := change{parent: fields[0], subject: fields[2], body: trailer.ReplaceAllString(fields[3], "")}
		files := strings.Split(strings.TrimSpace(fields[4]), "\n")
		for _, file := range files {
			if status, path, _ := strings.Cut(file, "\t"); status != "A" && isSource(path) {
				c.sources = append(c.sources, path)
			}
		}
		if len(c.sources) == 0 || len(c.sources) > maxSources || len(files) > maxAllFiles {
			continue
		}
		if eligible++; eligible%stride == 1 && len(changes) < count {
			changes = append(changes, c)
		}
	}
	if len(changes) == 0 {
		return nil, errors.New("no commit describes a small change to source files; give a clone with its history")
	}
	return changes, nil
}
