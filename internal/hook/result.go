package hook

import (
	"regexp"
	"strings"

	"ralplan/internal/guide"
	"ralplan/internal/host"
	"ralplan/internal/planning"
	"ralplan/internal/repo"
	"ralplan/internal/store"
)

func (c *conversation) onResult() response {
	if c.tool.ours {
		if c.tool.name == host.PlanTool {
			c.follow(guide.RunIn(c.result))
		}
		return response{}
	}
	if in := c.tool.arguments(); strings.HasPrefix(in.Agent, c.host.Agent("")) {
		return response{note: c.afterTurn(regexp.MustCompile(`\w+\.\d+`).FindString(in.Prompt))}
	}
	return response{}
}

// afterTurn names the next step once a role's agent has answered its turn. One
// that works in the background has not.
func (c *conversation) afterTurn(turn string) string {
	run, err := store.Open(c.root()).Load(planning.RunOfTurn(turn))
	if err != nil || planning.TurnID(run) == turn {
		return ""
	}
	r, err := repo.Open(c.root())
	if err != nil {
		return ""
	}
	next, _ := guide.Next(r, c.host, run.ID) // without it, the parent calls resume
	return next
}
