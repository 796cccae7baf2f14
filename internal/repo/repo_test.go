package repo_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ralplan/internal/repo"
)

func TestOpensFromAnywhere(t *testing.T) {
	content := files{"a.go": "package a\n", "sub/b.go": "package b\n"}
	main := committed(t, content)
	linked := filepath.Join(folder(t, nil), "linked")
	run(t, main, "worktree", "add", "-q", linked)
	unborn := folder(t, content)
	run(t, unborn, "init", "-q")
	plain := folder(t, content)
	write(t, plain, files{".omc/plans/p.md": "plan"})
	for _, test := range []struct {
		name, root     string
		isGit, hasHead bool
	}{{"work tree", main, true, true}, {"linked", linked, true, true}, {"no commit", unborn, true, false}, {"plain", plain, false, false}} {
		t.Run(test.name, func(t *testing.T) {
			r := open(t, filepath.Join(test.root, "sub"))
			if r.Root() != test.root || r.IsGit() != test.isGit || (r.Head() != "") != test.hasHead {
				t.Errorf("root %s, git %t, head %q", r.Root(), r.IsGit(), r.Head())
			}
			wantFiles(t, r, "a.go", "sub/b.go")
			wantText(t, look(t, r, "search", `{"pattern":"package b"}`), "sub/b.go\n1\tpackage b")
			if history := look(t, r, "history", ""); strings.Contains(history, "no history") == test.hasHead {
				t.Errorf("history is %q", history)
			}
		})
	}
}

func TestHomeIsNoProject(t *testing.T) {
	home := folder(t, files{".omc/state.json": "{}", "project/a.go": ""})
	t.Setenv("HOME", home)
	if project := filepath.Join(home, "project"); repo.FindRoot(project) != project {
		t.Errorf("the root is %s", repo.FindRoot(project))
	}
}

func TestPlainFolderIgnoresWhatGitDoes(t *testing.T) {
	content := files{
		".gitignore":     "\ufeff# note\r\n*.log\r\n!keep.log\r\n/top.txt\r\nbuild/\r\nout/**\r\n!out/kept\r\na/**/z\r\n{x,y}\r\n\\#hash \r\n[Tt]emp*\r\n",
		"sub/.gitignore": "/local\n!b.log\n",
	}
	for name := range strings.FieldsSeq(`a.log keep.log top.txt sub/top.txt build/x sub/build/y lib/build out/x out/kept a/z a/b/c/z a/y x {x,y}
		#hash Temp1 sub/local sub/deep/local sub/b.log sub/c.log node_modules/m/i.js 한글.txt`) {
		content[name] = "text"
	}
	dir := folder(t, content)
	plain, err := open(t, dir).Files()
	must(t, err)
	run(t, dir, "init", "-q")
	wantFiles(t, open(t, dir), plain...)
	if len(plain) != 11 {
		t.Errorf("the files are %q", plain)
	}
}

func TestConfinement(t *testing.T) {
	outside := folder(t, files{"private.txt": "HIDDEN"})
	dir := committed(t, files{
		".gitignore": "local/\n", "local/a.txt": "HIDDEN", "moved/a.txt": "was here", "gone.txt": "was here",
		".env": "HIDDEN", "api/.ENV.local": "HIDDEN", "tls/server.key": "HIDDEN", "id_ed25519": "HIDDEN", ".omc/plans/p.md": "HIDDEN",
		"secrets.yaml": "HIDDEN", "prod.tfstate.backup": "HIDDEN", ".env.example": "A=\n", "AGENTS.md": "rules\n", "CLAUDE.md": "-> AGENTS.md",
		"to-env": "-> .env", "to-git": "-> .git", "to-local": "-> local/a.txt", "to-out": "-> " + outside, "up": "-> ..", "loop": "-> loop",
	})
	must(t, os.RemoveAll(filepath.Join(dir, "moved")))
	must(t, os.Remove(filepath.Join(dir, "gone.txt")))
	write(t, dir, files{"moved": "-> local"})
	r := open(t, dir)
	wantFiles(t, r, ".env.example", ".gitignore", "AGENTS.md", "CLAUDE.md")
	for want, paths := range map[error][]string{
		nil: {"CLAUDE.md", "./AGENTS.md", "api/../AGENTS.md", filepath.Join(dir, "AGENTS.md")},
		repo.ErrWithheld: {
			".env", "api/.ENV.local", "tls/server.key", "id_ed25519", "secrets.yaml", ".git/config", ".omc/plans/p.md",
			"local/a.txt", "moved/a.txt", "to-env", "to-git/config", "to-local",
		},
		repo.ErrOutside: {"../x", filepath.Join(outside, "private.txt"), "to-out/private.txt", "up"},
		fs.ErrNotExist:  {"gone.txt", "loop", "agents.md", "AGENTS.md/x", "a\x00b"},
		repo.ErrNotText: {"."},
	} {
		for _, path := range paths {
			if _, err := r.Lines(path); !errors.Is(err, want) {
				t.Errorf("%s: %v, want %v", path, err, want)
			}
		}
	}
	wantText(t, look(t, r, "search", `{"pattern":"HIDDEN"}`), "no match")
	wantNone(t, look(t, r, "history", `{"commit":"HEAD"}`), "HIDDEN")
	if !r.Has(".env") || !r.Has("local") || r.Has("gone.txt") || r.Has("to-out/private.txt") {
		t.Error("Has is wrong")
	}
}

func TestWhatBecomesALinkIsNotFollowed(t *testing.T) {
	dir := committed(t, files{"a.txt": "text", "b/c": "text", ".env": "HIDDEN", ".ssh/c": "HIDDEN"})
	r := open(t, dir)
	wantFiles(t, r, "a.txt", "b/c")
	must(t, errors.Join(os.Remove(filepath.Join(dir, "a.txt")), os.RemoveAll(filepath.Join(dir, "b"))))
	write(t, dir, files{"a.txt": "-> .env", "b": "-> .ssh"})
	wantText(t, look(t, r, "read", `{"path":"a.txt"}`), "withheld")
	wantText(t, look(t, r, "search", `{"pattern":"HID"}`), "no match")
}

func TestNestedRepositoryKeepsItsOwnRules(t *testing.T) {
	dir := committed(t, files{"a.go": ""})
	write(t, dir, files{"lib/.gitignore": "out\n", "lib/out": "", "lib/b.go": ""})
	run(t, filepath.Join(dir, "lib"), "init", "-q")
	wantFiles(t, open(t, dir), "a.go", "lib/.gitignore", "lib/b.go")
	commit(t, filepath.Join(dir, "lib"), "inner")
	wantText(t, look(t, open(t, dir), "history", `{"path":"lib/b.go"}`), "inner")
	write(t, dir, files{".gitignore": "lib\n"})
	wantNone(t, look(t, open(t, dir), "history", `{"path":"lib/b.go"}`), "inner")
}

func TestNamesAsPeopleTypeThem(t *testing.T) {
	r := open(t, folder(t, files{"app/[id]/page.tsx": "x", "app/i/page.tsx": "x", "a_test.go": "x", "cafe\u0301.md": "menu"}))
	wantText(t, look(t, r, "read", `{"path":"caf\u00e9.md"}`), "1\tmenu")
	for glob, want := range map[string]string{
		"app/[id]/*.tsx": "app/[id]/page.tsx\n1\tx\n", "app/[hi]/*.tsx": "app/i/page.tsx\n1\tx\n", "!*.tsx": "a_test.go\n1\tx\n",
	} {
		if _, got, _ := strings.Cut(look(t, r, "search", `{"pattern":"x","glob":"`+glob+`"}`), "\n"); got != want {
			t.Errorf("%s gave %q", glob, got)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	r := open(t, folder(t, files{
		"lf": "ab\nc\n", "cr": "ab\rc\r", "crlf": "ab\r\nc\r\n", "bom": "\ufeffab\nc", "utf16": "\xff\xfea\x00b\x00\r\x00\n\x00c\x00",
		"legacy": "ab\n\xb0\xa1", "binary": "ab\n\x00", "huge": strings.Repeat("ab\n", 3<<20),
	}))
	for _, name := range []string{"lf", "cr", "crlf", "bom", "utf16"} {
		if lines, err := r.Lines(name); !slices.Equal(lines, []string{"ab", "c"}) {
			t.Errorf("%s: %q, %v", name, lines, err)
		}
	}
	if got := look(t, r, "search", `{"pattern":"^ab$"}`); got != "search /^ab$/\nbom\n1\tab\ncr\n1\tab\ncrlf\n1\tab\nlegacy\n1\tab\nlf\n1\tab\nutf16\n1\tab\n" {
		t.Errorf("the search gave %q", got)
	}
	wantText(t, look(t, r, "read", `{"path":"binary"}`), "not a text file")
	wantText(t, look(t, r, "read", `{"path":"huge"}`), "at most 8 MiB")
}

func TestAt(t *testing.T) {
	dir := committed(t, files{"a/x.go": "old " + token + "\n", "a.go": "", "link": "-> a/x.go", ".env": "A", "to-env": "-> .env"})
	write(t, dir, files{"a/x.go": "new\n", "b.go": ""})
	commit(t, dir, "second")
	past, err := open(t, dir).At("HEAD~")
	must(t, err)
	wantFiles(t, past, "a.go", "a/x.go", "link")
	wantText(t, look(t, past, "read", `{"path":"link"}`), "1\told [redacted]")
	wantText(t, look(t, past, "search", `{"pattern":"old"}`), "a/x.go\n1\told [redacted]")
	wantNone(t, look(t, past, "history", ""), "second")
	if !past.Has("a") || past.Has("b.go") {
		t.Error("Has is wrong")
	}
	if _, err := past.At("--all"); err == nil {
		t.Error("an option passed for a commit")
	}
}

func TestRepositorySettingsRunNothing(t *testing.T) {
	dir := committed(t, files{".gitattributes": "* diff=x filter=x\n", "a.go": "one\n"})
	write(t, dir, files{"a.go": "two\n"})
	commit(t, dir, "second")
	scratch := folder(t, nil)
	script, trace := filepath.Join(scratch, "post-index-change"), filepath.Join(scratch, "ran")
	must(t, os.WriteFile(script, []byte("#!/bin/sh\ntouch "+trace+"\n"), 0o755))
	for key := range strings.FieldsSeq(`core.fsmonitor core.pager pager.log diff.external diff.x.textconv diff.x.command
		filter.x.clean filter.x.smudge filter.x.process gpg.program`) {
		run(t, dir, "config", key, script)
	}
	run(t, dir, "config", "core.hooksPath", scratch)
	run(t, dir, "config", "log.showSignature", "true")
	write(t, dir, files{"a.go": "new\n"})
	r := open(t, dir)
	wantText(t, look(t, r, "search", `{"pattern":"new"}`), "1\tnew")
	wantText(t, look(t, r, "history", `{"path":"a.go"}`), "second")
	wantText(t, look(t, r, "history", `{"commit":"HEAD"}`), "-one\n+two")
	if commits, err := r.Commits(t.Context(), 5); len(commits) != 2 || !slices.Equal(commits[0].Paths, []string{"a.go"}) {
		t.Errorf("the commits are %q, %v", commits, err)
	}
	if _, err := os.Stat(trace); err == nil {
		t.Error("git ran the repository's program")
	}
}
