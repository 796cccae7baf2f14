package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ralplan/internal/consensus"
	"ralplan/internal/modeltest"
)

const (
	omcPackage = "oh-my-claude-sisyphus"
	omcTools   = "mcp__plugin_oh-my-claudecode_t"
	// omcQuiet keeps OMC from adding its notice about third-party providers to every prompt.
	omcQuiet = "OMC_ROUTING_FORCE_INHERIT=false"
)

var loop = []consensus.Role{consensus.Planner, consensus.Architect, consensus.Critic}

// omc follows OMC's skill in its most frugal reading: the orchestrator relays a
// digest of the reviews, the Planner patches the plan, and the end is a summary.
type omc struct {
	*model
	repo, planPath string
	rounds         map[consensus.Role]int
}

func enterOMC(m *model, s site) entry {
	o := &omc{m, s.repo, filepath.Join(s.repo, ".omc/plans/ralplan-payment-retry.md"), map[consensus.Role]int{}}
	return entry{
		script: o.play,
		args: []string{
			"claude", "-p", "--plugin-dir", s.module(omcPackage), "--permission-mode", "acceptEdits",
			"--allowedTools", "Bash,Skill,Agent," + omcTools,
		},
		input: fmt.Sprintf("/oh-my-claudecode:ralplan %q", task),
		env:   []string{omcQuiet},
	}
}

func (o *omc) play(r modeltest.Request) modeltest.Step {
	if i := slices.IndexFunc(r.Results, func(result modeltest.Result) bool { return result.IsError }); i >= 0 {
		o.failure = fmt.Errorf("a tool failed: %s", r.Results[i].Text)
	}
	for _, role := range loop {
		if strings.Contains(r.System, "You are "+role.Title()) {
			if r.Steps == 0 {
				o.rounds[role]++
			}
			return o.agent(r, turn{role, o.rounds[role]})
		}
	}
	steps := o.orchestration(sessionOf(r))
	return steps[min(r.Steps, len(steps)-1)]
}

func (o *omc) orchestration(session string) []modeltest.Step {
	const write, wipe = omcTools + "__state_write", omcTools + "__state_clear"
	steps := []modeltest.Step{
		modeltest.Use(
			modeltest.Tool("Skill", "skill", "oh-my-claudecode:plan", "args", fmt.Sprintf("--consensus %q", task)),
			modeltest.Tool("ToolSearch", "query", "select:"+write+","+wipe)),
		modeltest.Use(modeltest.Tool(write, "mode", "ralplan", "active", true, "session_id", session)),
	}
	for round := 1; round <= o.workload.rounds; round++ {
		for _, role := range loop {
			prompt := fmt.Sprintf("Task: %s. Plan file: %s\n%s", task, o.planPath, prose(fmt.Sprintf("the %s's brief in round %d", role, round), 600))
			if role == consensus.Planner && round > 1 {
				prompt += prose(fmt.Sprint("the digest of round ", round-1), 2<<10)
			}
			steps = append(steps, modeltest.Use(modeltest.Tool("Agent",
				"description", string(role)+" pass", "subagent_type", "oh-my-claudecode:"+string(role), "run_in_background", false, "prompt", prompt)))
		}
	}
	return append(steps, modeltest.Use(modeltest.Tool(wipe, "mode", "ralplan", "session_id", session)), closingSummary())
}

// closingSummary is what any conversation tells its user at the end.
func closingSummary() modeltest.Step { return modeltest.Say(prose("the summary", 1536)) }

func (o *omc) agent(r modeltest.Request, t turn) modeltest.Step {
	if slices.Contains(o.written, t) {
		return modeltest.Say(prose("the planner's report", 1<<10))
	}
	if needs := o.missing(r, t); len(needs) > 0 {
		var calls []modeltest.Call
		for _, n := range needs {
			calls = append(calls, o.fetch(r, n))
		}
		return modeltest.Use(calls...)
	}
	o.written = append(o.written, t)
	switch {
	case t.role != consensus.Planner:
		return modeltest.Say(o.review(t).markdown())
	case t.round == 1:
		return modeltest.Use(modeltest.Tool("Write", "file_path", o.planPath, "content", draft().Render()))
	}
	edit := revision(t.round)
	return modeltest.Use(modeltest.Tool("Edit", "file_path", o.planPath, "old_string", edit.Find, "new_string", edit.Replace))
}

func (o *omc) fetch(r modeltest.Request, n need) modeltest.Call {
	switch {
	case n.plan:
		return modeltest.Tool("Read", "file_path", o.planPath)
	case n.file != "":
		return modeltest.Tool("Read", "file_path", filepath.Join(o.repo, sourcePath(n.file)))
	case slices.Contains(r.Tools, "Grep"):
		return modeltest.Tool("Grep", "pattern", n.search, "output_mode", "content")
	}
	return modeltest.Tool("Bash", "command", "grep -rn '"+n.search+"' src")
}

// sessionOf reads the session's id, which a real model finds in its context.
func sessionOf(r modeltest.Request) string {
	var body struct {
		Metadata struct {
			User string `json:"user_id"`
		}
	}
	var user struct {
		Session string `json:"session_id"`
	}
	_ = json.Unmarshal(r.Body, &body) // without an id the state tools fail, and so does the run
	_ = json.Unmarshal([]byte(body.Metadata.User), &user)
	return user.Session
}
