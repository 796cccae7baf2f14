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

// manifests say what Setup installs.
const manifests = `go.mod go.sum go.work package.json package-lock.json pnpm-lock.yaml yarn.lock bun.lock
	requirements*.txt pyproject.toml setup.py setup.cfg poetry.lock uv.lock pipfile* cargo.toml cargo.lock
	gemfile* composer.* pom.xml build.gradle* *.csproj mix.exs pubspec.yaml package.swift .gitmodules`

// harnesses decide what a check runs, and what counts as passing.
const harnesses = `makefile *.mk justfile taskfile.* cmakelists.txt conftest.py pytest.ini tox.ini noxfile.py
	jest.config.* vitest.config.* playwright.config.* .mocharc* tsconfig*.json .eslintrc* eslint.config.* .golangci.*
	.gitignore .gitattributes *_test.* test_* *.test.* *.spec.* *_spec.* *test.java *tests.cs`

func isManifest(file string) bool { return matches(manifests, file) }

// steersChecks reports a file by which the commands can be made to pass without the work being right.
func steersChecks(file string, commands []string) bool {
	return isManifest(file) || matches(harnesses, file) ||
		slices.ContainsFunc(commands, func(command string) bool { return strings.Contains(command, file) })
}

func matches(patterns, file string) bool {
	return fits(strings.Fields(patterns), strings.ToLower(path.Base(file)))
}
