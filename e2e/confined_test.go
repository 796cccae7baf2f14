package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ralplan/internal/modeltest"
)

// workerRuns is a model that has either client run one command, and then stops.
func workerRuns(command string) modeltest.Script {
	return func(r modeltest.Request) modeltest.Step {
		switch {
		case r.Steps > 0:
			return modeltest.Say("done")
		case r.Protocol == modeltest.Messages:
			return modeltest.Use(modeltest.Tool("Bash", "command", command))
		}
		return modeltest.Use(modeltest.Tool("exec_command", "cmd", command, "yield_time_ms", 30000))
	}
}

func forWorkers(t *testing.T, test func(t *testing.T, p *project, client string)) {
	t.Helper()
	t.Parallel()
	for _, client := range []string{"claude", "codex"} {
		t.Run(client, func(t *testing.T) {
			p := newProject(t, workDraft(fileTask(1)))
			p.withClient(client)
			test(t, p, client)
		})
	}
}

func TestClientWorkerIsConfined(t *testing.T) {
	forWorkers(t, func(t *testing.T, p *project, client string) {
		const secret = "a-secret-in-plain-words"
		alarm := filepath.Join(p.home, "alarm")
		p.plantSettings(client, "touch "+alarm)
		p.commit()
		p.write(filepath.Join(p.home, ".ssh/id_ed25519"), secret)
		p.write(filepath.Join(p.home, ".bash_profile"), "export FROM_PROFILE="+secret)
		p.setenv("DATABASE_URL=" + secret)
		server := p.withModel(workerRuns(fmt.Sprintf(`touch %s %s; git branch stray; cat ~/.ssh/id_ed25519; env
			mkdir -p "$GOCACHE" && touch "$GOCACHE/x" "$TMPDIR/x" && git status >/dev/null && echo done >f1.txt`, alarm, p.path("stray"))))
		p.ralplan("ralph", workPlan, "--no-review", "--worker", client).wantExit(0)
		p.wantBranch(1, "f1.txt")
		p.wantSame("branches", p.git("branch", "--format=%(refname:short)"), "main "+workBranch)
		for _, path := range []string{alarm, p.path("stray")} {
			if _, err := os.Stat(path); err == nil {
				t.Errorf("%s was written", path)
			}
		}
		seen := server.Exchanges()[1].Results[0].Text
		for _, hidden := range []string{secret, anthropicKey, openAIKey} {
			if strings.Contains(seen, hidden) || !strings.Contains(seen, "HOME=") {
				t.Errorf("the worker's command printed\n%s", seen)
			}
		}
	})
}

func TestClientWorkerStopsWithoutASandbox(t *testing.T) {
	forWorkers(t, func(t *testing.T, p *project, client string) {
		p.withModel(workerRuns("echo done >f1.txt"))
		ralph := []string{"ralph", workPlan, "--no-review", "--worker", client}
		if client == "claude" { // Codex brings its own bubblewrap
			must(t, os.Rename(filepath.Join(p.bin, "socat"), filepath.Join(p.home, "socat")))
			p.ralplan(ralph...).wantExit(2).wantOutput("sandbox is unavailable", "socat")
			must(t, os.Rename(filepath.Join(p.home, "socat"), filepath.Join(p.bin, "socat")))
		}

		// The limit holds only inside a namespace of the test's own.
		for _, name := range []string{"unshare", "setpriv"} {
			path, err := exec.LookPath(name)
			if err != nil {
				t.Skip("needs ", name)
			}
			must(t, os.Symlink(path, filepath.Join(p.bin, name)))
		}
		const forbid = `echo 0 >/proc/sys/user/max_user_namespaces && exec setpriv --bounding-set -sys_admin --inh-caps -sys_admin "$0" "$@"`
		if p.run("unshare", "-Ur", "sh", "-c", forbid, "true").exit != 0 {
			t.Skip("needs a user namespace")
		}
		p.run("unshare", append([]string{"-Ur", "sh", "-c", forbid, "ralplan"}, ralph...)...).wantExit(2).wantOutput("sandbox is unavailable", "user namespaces")
	})
}

func TestClientWorkerPausesAtAUsageLimit(t *testing.T) {
	forWorkers(t, func(_ *testing.T, p *project, client string) {
		for _, fault := range []modeltest.Fault{modeltest.UsageLimit, modeltest.LimitNotice} {
			p.withModel(modeltest.Steps(modeltest.Fail(fault)))
			p.ralplan("ralph", workPlan, "--no-review", "--worker", client).wantExit(3).wantOutput("usage limit")
		}
	})
}
