package internal

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages from the bottom up. A package imports only from
// the layers below its own.
var layers = []string{
	"atomicfile text version",
	"host markdown proc readonly statedir",
	"git shell",
	"plan repo worktree",
	"agent consensus outline prose sample toolserver",
	"agent/client check config evidence gate price",
	"agent/api agent/claude agent/codex approval role store",
	"backend comments",
	"execute planning",
	"guide",
	"demo hook setup tui web",
	"mcp",
	"cli",
}

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return slices.Contains(strings.Fields(layer), name) })
}

func goList(t *testing.T, format string) []string {
	t.Helper()
	out, err := exec.Command("go", "list", "-deps", "-f", format, "ralplan/cmd/ralplan").Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestImportsPointDown(t *testing.T) {
	const prefix = "ralplan/internal/"
	for _, line := range goList(t, `{{.ImportPath}} {{join .Imports " "}}`) {
		paths := strings.Fields(line)
		name, ours := strings.CutPrefix(paths[0], prefix)
		if !ours {
			continue
		}
		if layerOf(name) < 0 {
			t.Errorf("%s has no layer", name)
		}
		for _, path := range paths[1:] {
			if imported, ours := strings.CutPrefix(path, prefix); ours && layerOf(imported) >= layerOf(name) {
				t.Errorf("%s imports %s, which is not below it", name, imported)
			}
		}
	}
}

// Every hook starts the whole program, and these take 17 ms to initialise.
func TestNothingSlowToStartIsLinked(t *testing.T) {
	for _, path := range goList(t, "{{.ImportPath}}") {
		if strings.Contains(path, "/glamour") || strings.Contains(path, "/chroma") {
			t.Errorf("%s is linked", path)
		}
	}
}
