package execute

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ralplan/internal/plan"
)

func filesOf(t plan.Task) (files []string) {
	for _, f := range t.Files {
		files = append(files, path.Clean(plan.CleanPath(f.Path)))
	}
	return files
}

// names reports whether a task's list holds the file, a folder above it or a pattern for it.
// Letter case is ignored, as some file systems ignore it.
func names(list []string, file string) bool {
	file = strings.ToLower(file)
	return slices.ContainsFunc(list, func(named string) bool {
		named = strings.ToLower(named)
		return strings.HasPrefix(file+"/", named+"/") || strings.Contains(named, "*") && doublestar.MatchUnvalidated(named, file)
	})
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(file string) bool { return names(b, file) }) ||
		slices.ContainsFunc(b, func(file string) bool { return names(a, file) })
}

// untouched returns the entries of a task's list that name no changed file.
func untouched(list, changed []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(file string) bool { return overlap([]string{file}, changed) })
}

// lockFiles are written by a package manager, and belong in the commit that changes its manifest.
const lockFiles = `go.mod go.sum package-lock.json pnpm-lock.yaml yarn.lock bun.lock poetry.lock uv.lock
	pipfile.lock cargo.lock gemfile.lock composer.lock mix.lock pubspec.lock package.resolved `

// manifests say what Setup installs.
const manifests = lockFiles + `go.work package.json requirements*.txt pyproject.toml setup.py setup.cfg pipfile cargo.toml
	gemfile composer.json pom.xml build.gradle* *.csproj mix.exs pubspec.yaml package.swift .gitmodules`

// harnesses decide what a check runs, and what counts as passing.
const harnesses = `makefile *.mk justfile taskfile.* cmakelists.txt conftest.py pytest.ini tox.ini noxfile.py
	jest.config.* vitest.config.* playwright.config.* .mocharc* tsconfig*.json .eslintrc* eslint.config.* .golangci.*
	.gitignore .gitattributes *_test.* test_* *.test.* *.spec.* *_spec.* *test.java *tests.cs`

func isLockFile(file string) bool { return matches(lockFiles, file) }

func isManifest(file string) bool { return matches(manifests, file) }

// steersChecks reports a file by which the commands can be made to pass without the work being right.
func steersChecks(file string, commands []string) bool {
	return isManifest(file) || matches(harnesses, file) ||
		slices.ContainsFunc(commands, func(command string) bool { return strings.Contains(command, file) })
}

func matches(patterns, file string) bool {
	return fits(strings.Fields(patterns), strings.ToLower(path.Base(file)))
}
