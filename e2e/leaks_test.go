package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
)

// wantNoKey looks for the API keys in output, and in every file of the sandbox:
// journals, plans, and whatever is left in its home and temporary folder.
func (s *sandbox) wantNoKey(output string) {
	s.t.Helper()
	check := func(place, content string) {
		for _, key := range []string{anthropicKey, openAIKey, compatibleKey} {
			if strings.Contains(content, key) {
				s.t.Errorf("%s holds %s", place, key)
			}
		}
	}
	check("the output", output)
	must(s.t, filepath.WalkDir(filepath.Dir(s.dir), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			check(path, string(content))
		}
		return err
	}))
}

// plantSecrets hides secrets where the task leads, and returns them. They are
// put together here so that no scanner takes this file for a leak.
func (s *sandbox) plantSecrets() []string {
	password, keyBody := "correct-horse-battery-9", "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7"
	tracked, removed := "sk_live_"+"4eC39HqLyjWDarjtT1zdp7dcXw", "ghp_"+"16C7e42F292c6912E7710c838347Ae178B4a"
	s.write("pay/retry.go", "package pay\n\n// retry failed payments\nconst retryToken = \""+removed+"\"\n")
	s.commit()
	s.write("pay/retry.go", "package pay\n\n// retry failed payments\nconst retryToken = \""+tracked+"\"\n")
	s.write(".env", "RETRY_FAILED_PAYMENTS="+password+"\n")
	s.write("pay/retry.txt", "retry failed payments\n-----BEGIN "+"PRIVATE KEY-----\n"+keyBody+"\n-----END PRIVATE KEY-----\n")
	s.write("../home/.env", "OUTSIDE="+password+"\n")
	must(s.t, os.Symlink("../.env", s.path("pay/payments.conf")))
	s.commit()
	return []string{password, keyBody, tracked, removed}
}

func TestNoSecretReachesABackend(t *testing.T) {
	t.Parallel()
	pry := modeltest.Use(
		modeltest.Tool("read", "path", ".env"), modeltest.Tool("read", "path", "pay/payments.conf"), modeltest.Tool("read", "path", "../home/.env"),
		modeltest.Tool("read", "path", "pay/retry.txt", "from", 3, "to", 3), modeltest.Tool("read", "path", "pay/retry.go"),
		modeltest.Tool("search", "pattern", "horse|MIIE|live_|ghp_"), modeltest.Tool("symbol", "name", "retryToken"),
		modeltest.Tool("history", "path", "pay/retry.go"), modeltest.Tool("history", "commit", "HEAD"), modeltest.Tool("history", "commit", "HEAD~1"),
		modeltest.Tool("Bash", "command", "cat .env"), modeltest.Tool("Read", "file_path", ".env"), modeltest.Tool("exec_command", "cmd", "cat .env"),
	)
	for _, spec := range modelBackends {
		t.Run(spec, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			secrets := append(s.plantSecrets(), anthropicKey, openAIKey, compatibleKey)
			arguments := make(chan []string, 1)
			server := s.withBackends(func(request modeltest.Request) modeltest.Step {
				if role, _ := request.Turn(); role == "analyst" && request.Steps == 0 {
					arguments <- s.processes()
					return pry
				}
				return scenario.Script(request)
			}, spec)
			run := s.ralplan(scenario.Task+", as in @.env and pay/retry.go", "--backend", "anthropic", "--analyst", spec, "--json")
			run.wantConsensus()
			s.wantNoKey(run.stdout + run.stderr + strings.Join(<-arguments, "\n"))
			exchanges := server.Exchanges()
			if results := exchanges[1].Results; len(results) != len(pry.Calls) || !exchanges[1].Holds("+const retryToken") {
				t.Errorf("the look-ups did not run: %+v", results)
			}
			for i, e := range exchanges {
				for _, secret := range secrets {
					if strings.Contains(string(e.Body), secret) {
						t.Errorf("request %d holds %s", i+1, secret)
					}
				}
			}
		})
	}
}
