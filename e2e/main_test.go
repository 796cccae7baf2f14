// Package e2e tests ralplan as users meet it: the real program, in a sandbox
// that can reach no real key, login or model.
package e2e

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ralplan/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"ralplan": func() { os.Exit(cli.Main()) },
	})
}

// runScripts runs the scripts in testdata/folder, each in a sealed environment.
func runScripts(t *testing.T, folder string, commands map[string]func(*testscript.TestScript, bool, []string)) {
	t.Helper()
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/" + folder,
		RequireExplicitExec: true,
		Cmds:                commands,
		Setup: func(env *testscript.Env) error {
			env.Vars = newSandbox(t).env
			env.Setenv("WORK", env.WorkDir)
			return nil
		},
	})
}
