package e2e

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ralplan/internal/consensus"
	"ralplan/internal/role"
)

// contents maps each file and folder of the project and of home to what it holds.
func (s *sandbox) contents() map[string]string {
	s.t.Helper()
	all := map[string]string{}
	for _, top := range []string{s.dir, s.home} {
		must(s.t, filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
			content, _ := os.ReadFile(path)
			all[path] = string(content)
			return err
		}))
	}
	return all
}

func (s *sandbox) wantContents(want map[string]string, after string) {
	s.t.Helper()
	got := s.contents()
	for path := range maps.Keys(got) {
		if content, ok := want[path]; !ok || content != got[path] {
			s.t.Errorf("after %s, %s holds %q", after, path, got[path])
		}
	}
	if len(got) < len(want) {
		s.t.Errorf("after %s, %d files are gone", after, len(want)-len(got))
	}
}

func TestSetupKeepsWhatIsNotOurs(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"claude", "codex", "cursor", "claude --user", "codex --user", "cursor --user"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			for _, top := range []string{s.dir, s.home} {
				for name, content := range map[string]string{
					".claude/skills/ralplan/SKILL.md": "OMC's skill",
					".codex/config.toml":              "\uFEFF# mine\r\n[mcp_servers.db]\r\ncommand = \"db\"\r\n",
					".codex/hooks.json":               `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "beep"}]}]}}`,
					".cursor/mcp.json":                "\uFEFF{\r\n\t// mine\r\n\t\"mcpServers\": {\r\n\t\t\"db\": {},\r\n\t}\r\n}\r\n",
					".cursor/rules/critic.mdc":        "my own critic",
				} {
					s.write(filepath.Join(top, name), content)
				}
			}
			setup := func(flags ...string) outcome {
				return s.ralplan(append(strings.Fields("setup "+command), flags...)...).wantExit(0)
			}
			before := s.contents()
			setup("--dry-run").wantOutput("create", "Nothing was written")
			s.wantContents(before, "a dry run")
			setup().wantOutput("create", "Next: restart")
			installed := s.contents()
			setup()
			s.wantContents(installed, "a second run")
			setup("--remove")
			s.wantContents(before, "removal")
			s.ralplan("doctor").wantOutput("ralplan setup claude|codex|cursor")
		})
	}
}

func TestSetupForCursorAndDoctor(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.ralplan("setup", "cursor").wantExit(0)
	for _, r := range consensus.Planning.Roles() {
		wantPieces(t, "the rule", s.read(".cursor/rules/"+string(r)+".mdc"), role.Prompt(r), "alwaysApply: false")
		wantPieces(t, "the agent", s.read(".cursor/agents/ralplan-"+string(r)+".md"), "readonly: true")
	}
	const rule = ".cursor/rules/planner.mdc"
	s.write(rule, strings.ReplaceAll(s.read(rule), "\n", "\r\n"))
	s.ralplan("doctor").wantOutput("cursor  project  ready")
	s.write(rule, s.read(rule)+"older")
	s.ralplan("doctor").wantOutput("planner.mdc is missing or out of date; run `ralplan setup cursor`")

	s.ralplan("setup", "codex").wantExit(0).wantOutput("does not trust this project")
	s.ralplan("setup", "cursor", "--remove").wantExit(0)
	wantPieces(t, "the skill that Codex still needs", s.read(".agents/skills/ralplan/SKILL.md"), "name: ralplan")
}

func TestSetupChangesNothingIfItCannotChangeAll(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write(".cursor/hooks.json", `{"hooks": `)
	must(t, os.Symlink(s.home, s.path(".codex")))
	must(t, os.Mkdir(filepath.Join(s.home, ".cursor"), 0o700))
	must(t, os.Symlink("not-cloned-yet/mcp.json", filepath.Join(s.home, ".cursor", "mcp.json")))
	before := s.contents()
	s.ralplan("setup", "cursor", "--user").wantExit(2).wantOutput("link to a file that does not exist")
	s.ralplan("setup", "cursor").wantExit(2).wantOutput("hooks.json", "line 1", "nothing was changed")
	s.ralplan("setup", "codex").wantExit(2).wantOutput("link out of the project")
	s.ralplan("setup", "vim").wantExit(2).wantOutput("claude, codex or cursor")
	s.wantContents(before, "the errors")
}
