package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"
	"time"

	"ralplan/internal/modeltest/scenario"
)

func (s *sandbox) freezeRecord() string {
	s.t.Helper()
	files, _ := filepath.Glob(filepath.Join(s.home, ".local/state/ralplan/conversations/*"))
	if len(files) != 1 {
		s.t.Fatalf("want one record, got %q", files)
	}
	return files[0]
}

func (s *sandbox) ageFreeze() {
	file, past := s.freezeRecord(), time.Now().AddDate(0, 0, -1)
	s.write(file, regexp.MustCompile(`"\d{4}-`).ReplaceAllString(s.read(file), `"2020-`))
	must(s.t, os.Chtimes(file, past, past))
}

func TestFreezeTrapsNobody(t *testing.T) {
	for name, escape := range map[string]func(c *talk){
		"no run, typed":    func(c *talk) { c.prompt("/ralplan cancel") },
		"no run, terminal": func(c *talk) { c.ralplan("cancel").wantExit(0) },
		"no run, next day": func(c *talk) {
			c.ageFreeze()
			c.prompt("<task-notification>\nsleep has ended\n</task-notification>")
			c.wantFrozen(true)
			c.prompt("fix the typo").want(c.t, "no run was started", "planning has ended")
		},
		"a run that no tool reported": func(c *talk) {
			c.startOnHost()
			c.prompt("approve").want(c.t, "block", "not finished")
			c.prompt("cancel")
			c.ralplan("status").wantOutput("cancelled")
		},
		"a damaged journal": func(c *talk) {
			run := c.startOnHost()
			c.follow(run)
			c.write(".omc/ralplan/"+run+".jsonl", "{\n")
			c.wantFrozen(true)
			c.prompt("cancel")
		},
		"a damaged record": func(c *talk) { c.write(c.freezeRecord(), "{"); c.wantFrozen(true); c.prompt("cancel") },
	} {
		t.Run(name, func(t *testing.T) {
			c := newFrozenTalk(t, "claude")
			c.event("Stop", nil).wantSilent(t)
			c.wantFrozen(true)
			escape(c)
			c.wantFrozen(false)
		})
	}
}

func TestALossIsNoDecision(t *testing.T) {
	for name, lose := range map[string]func(c *talk){
		"the plan":    func(c *talk) { must(c.t, os.Remove(c.path(scenario.PlanPath))) },
		"the journal": func(c *talk) { must(c.t, os.RemoveAll(c.path(".omc/ralplan"))) },
		"both":        func(c *talk) { must(c.t, os.RemoveAll(c.path(".omc"))) },
		"the record":  func(c *talk) { c.write(c.freezeRecord(), "") },
	} {
		t.Run(name, func(t *testing.T) {
			c := newFrozenTalk(t, "claude")
			c.follow(c.planOnHost().Run)
			lose(c)
			c.ageFreeze()
			c.prompt("go on").want(t, "this conversation is planning")
			c.wantFrozen(true)
			if name == "the record" {
				c.prompt("cancel")
			} else {
				c.ralplan("cancel").wantExit(0)
			}
			c.wantFrozen(false)
		})
	}
}

func TestFreezeFollowsAMovedRepository(t *testing.T) {
	c := newFrozenTalk(t, "claude")
	c.follow(c.planOnHost().Run)
	moved := filepath.Join(t.TempDir(), "new name")
	must(t, os.Rename(c.dir, moved))
	c.dir = moved
	c.wantFrozen(true)
	c.event("Stop", nil).want(t, scenario.Draft().Breaks)
	c.prompt("approve").want(t, "approved "+scenario.PlanPath)
	c.wantFrozen(false)
}

func TestFreezeFindsItsRunFromASubmodule(t *testing.T) {
	t.Parallel()
	c := newShop(t).talk("claude", "one")
	run := c.planOnHost().Run
	c.write("lib/.git", "gitdir: ../.git/modules/lib\n")
	c.dir = c.path("lib")
	c.prompt("/ralplan " + scenario.Task)
	c.follow(run)
	c.event("Stop", nil).want(t, scenario.Draft().Breaks)
	c.prompt("approve").want(t, "approved "+scenario.PlanPath)
}

func TestAFreezeThatCannotBeKeptDoesNotBegin(t *testing.T) {
	t.Parallel()
	c := newShop(t).talk("claude", "one")
	c.write(filepath.Join(c.home, ".local/state/ralplan/conversations"), "a file where the folder should be")
	c.prompt("/ralplan add retry").want(t, "block", "cannot begin", "conversations")
	c.prompt("fix the typo").wantSilent(t)
}

func TestAFreezeThatCannotEndSaysSo(t *testing.T) {
	if os.Geteuid() == 0 || runtime.GOOS == "windows" {
		t.Skip("needs a folder that cannot be written")
	}
	c := newFrozenTalk(t, "claude")
	folder := filepath.Dir(c.freezeRecord())
	must(t, os.Chmod(folder, 0o500))
	c.prompt("cancel").want(t, "block", "cannot end", folder)
	must(t, os.Chmod(folder, 0o700))
	c.prompt("cancel")
	c.wantFrozen(false)
}
