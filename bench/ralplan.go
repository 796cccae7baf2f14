package main

import (
	"errors"
	"fmt"
	"slices"

	"ralplan/internal/consensus"
	"ralplan/internal/modeltest"
	"ralplan/internal/modeltest/scenario"
	"ralplan/internal/plan"
)

// enterBackend is `ralplan "task"` on one backend.
func enterBackend(backend string) func(*model, site) entry {
	return func(m *model, _ site) entry {
		return entry{args: []string{"ralplan", "--backend", backend, task}, script: m.playRole}
	}
}

// enterPlugin is `/ralplan "task"` in a conversation with Claude Code.
func enterPlugin(flags string) func(*model, site) entry {
	return func(m *model, _ site) entry {
		hosted := scenario.Hosted(task, flags, m.playRole)
		return entry{
			setup: []string{"ralplan", "setup", "claude", "--user"},
			args:  []string{"claude", "-p", "--permission-mode", "acceptEdits"},
			input: fmt.Sprintf("/ralplan %s %q", flags, task),
			script: func(r modeltest.Request) modeltest.Step {
				step := hosted(r)
				if isParent := slices.Contains(r.Tools, "Agent"); isParent && step.Calls == nil {
					return closingSummary() // a hook shows the plan, but OMC is charged for this too
				}
				return step
			},
		}
	}
}

func (m *model) playRole(r modeltest.Request) modeltest.Step {
	role, round := r.Turn()
	t := turn{consensus.Role(role), round}
	if calls := m.lookups(r, t); len(calls) > 0 {
		return modeltest.Use(calls...)
	}
	return modeltest.Reply(role, m.reply(t))
}

func (m *model) lookups(r modeltest.Request, t turn) []modeltest.Call {
	var calls []modeltest.Call
	for _, n := range m.missing(r, t) {
		switch {
		case n.plan:
			m.failure = errors.New("a brief lacks the current plan")
		case n.file != "":
			calls = append(calls, modeltest.Tool("read", "path", sourcePath(n.file)))
		default:
			calls = append(calls, modeltest.Tool("search", "pattern", n.search))
		}
	}
	return calls
}

// reply is a turn's writing, in the type of that turn's reply.
func (m *model) reply(t turn) any {
	if t.role == consensus.Analyst {
		return analysis()
	}
	m.written = append(m.written, t)
	switch {
	case t.role == consensus.Architect:
		return m.review(t).critique()
	case t.role == consensus.Critic:
		return m.review(t).judgement()
	case t.round > 1:
		return consensus.Proposal{Edits: []plan.Edit{revision(t.round)}, Responses: []consensus.Response{
			{Finding: blockerID(consensus.Architect, t.round-1), Stance: consensus.Fixed},
			{Finding: blockerID(consensus.Critic, t.round-1), Stance: consensus.Fixed},
		}}
	}
	proposal := consensus.Proposal{Plan: new(draft())}
	for i := range analysis().Gaps {
		proposal.Gaps = append(proposal.Gaps, consensus.Coverage{Gap: consensus.GapID(i), Where: "Task 1"})
	}
	return proposal
}
