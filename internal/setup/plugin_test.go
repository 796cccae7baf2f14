package setup

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"ralplan/internal/atomicfile"
)

var update = flag.Bool("update", false, "write the repository's plugin folder again")

func TestTheRepositorysPluginIsCurrent(t *testing.T) {
	const folder = "../../plugin"
	wanted := map[string]string{}
	for _, f := range within(folder, claudePlugin("ralplan")) {
		wanted[f.path], _ = f.install("")
	}
	if *update {
		must(t, os.RemoveAll(folder))
		for path, content := range wanted {
			must(t, atomicfile.Write(path, []byte(content)))
		}
	}
	const advice = "run: go test ./internal/setup -run Plugin -update"
	must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if content, _ := os.ReadFile(path); string(content) != wanted[path] {
			t.Errorf("%s is out of date; %s", path, advice)
		}
		delete(wanted, path)
		return nil
	}))
	for path := range wanted {
		t.Errorf("%s is missing; %s", path, advice)
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
