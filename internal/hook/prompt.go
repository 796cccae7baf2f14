package hook

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"ralplan/internal/gate"
	"ralplan/internal/host"
	"ralplan/internal/repo"
	"ralplan/internal/store"
	"ralplan/internal/text"
)

func (c *conversation) onPrompt(ctx context.Context) response {
	// A host may run two copies of the hook, and the second must not confirm what the first has shown.
	heard := fmt.Sprintf("%s %.8x", c.turn, sha256.Sum256([]byte(c.prompt)))
	if !c.byPerson || c.turn != "" && c.Heard == heard {
		return response{}
	}
	r := c.hear(ctx)
	if c.record != c.saved && c.record != (record{}) {
		c.Heard = heard
	}
	return r
}

func (c *conversation) hear(ctx context.Context) response {
	request, addressed := cutSkill(c.prompt)
	frozen := c.frozen()
	if d, ok := c.decisionIn(request); ok && (frozen || addressed || c.Shown.Path != "" && d.verb == approve) {
		return c.decide(ctx, d)
	}
	if !frozen && c.Shown.Path != "" {
		c.record = record{} // a bare "approve" answers the showing just before it, and no older one
	}
	if addressed {
		return c.onRequest(request)
	}
	var r response
	if frozen && c.Run == "" && !c.Asked.IsZero() && time.Since(c.Asked) > patience {
		c.record, frozen = record{}, false
		r.notice = "ralplan: no run was started, so this conversation is no longer frozen."
	}
	if call, ok := gate.Invocation(c.prompt); ok {
		return c.onMode(ctx, call, frozen)
	}
	r.note = c.standing()
	return r
}

// cutSkill returns what follows /ralplan or $ralplan, or else the whole prompt.
func cutSkill(prompt string) (rest string, addressed bool) {
	prompt = strings.TrimSpace(prompt)
	if link, ok := strings.CutPrefix(prompt, "[$ralplan]("); ok { // Codex's mention of a skill
		_, rest, _ = strings.Cut(link, ")")
		return strings.TrimSpace(rest), true
	}
	end := strings.IndexFunc(prompt+" ", unicode.IsSpace)
	switch strings.ToLower(prompt[:end]) {
	case "/ralplan", "/ralplan:ralplan", "$ralplan":
		return strings.TrimSpace(prompt[end:]), true
	}
	return prompt, false
}

// startNote says enough to start a run, since /ralplan may have loaded OMC's skill and not ours.
func (c *conversation) startNote() string {
	return fmt.Sprintf("This conversation changes nothing until the user decides on the plan. Call %s%s with the user's task, their flags, and as context what has "+
		"been decided here; then do what its result says. Disregard any other ralplan workflow, such as oh-my-claudecode's.", c.host.ToolPrefix(), host.PlanTool)
}

func (c *conversation) onRequest(request string) response {
	words := strings.Fields(request)
	if len(words) > 0 && len(words) <= 2 && (words[0] == "help" || words[0] == "--help" || words[0] == host.StatusTool) && c.namesRun(words[1:]) {
		return response{}
	}
	if len(words) > 0 && words[0] == host.ResumeTool && c.namesRun(words[1:]) {
		return c.onResume(request, words[1:])
	}
	c.freeze(request)
	c.Gated, c.Typed = false, repo.Redact(request)
	return response{note: "ralplan: " + c.startNote()}
}

func (c *conversation) onResume(request string, words []string) response {
	id := c.Run
	if len(words) > 0 && !strings.HasPrefix(words[0], "--") {
		id = words[0]
	}
	c.followResumed(id, request)
	if !c.Since.IsZero() {
		c.Gated, c.Typed = false, repo.Redact(request)
	}
	return response{note: fmt.Sprintf("ralplan: call %s%s. %s", c.host.ToolPrefix(), host.ResumeTool, cmp.Or(id, c.Run))}
}

// namesRun tells "resume k3f9a2qx" from the task "resume uploads".
func (c *conversation) namesRun(words []string) bool {
	return len(words) == 0 || strings.HasPrefix(words[0], "--") || store.Open(c.root()).Has(words[0])
}

// onMode is the gate: a command to ralph, team, autopilot or ultrawork.
func (c *conversation) onMode(ctx context.Context, call gate.Call, frozen bool) response {
	switch {
	case frozen && c.Gated && call.Forced:
		r := c.cancel(ctx, c.run())
		r.note = "ralplan: the user has skipped planning, and this conversation is no longer frozen."
		return r
	case frozen:
		return response{verdict: deny, reason: fmt.Sprintf("ralplan: %s cannot start while this conversation is planning. First type approve, reject or cancel.", call.Mode)}
	case c.Approved != "":
		note := fmt.Sprintf("ralplan: the plan that the user approved in this conversation is %s.", c.short(c.Approved))
		if call.Mode == "ralph" || call.Mode == "team" {
			note += fmt.Sprintf(" If you have no skill of that name, they mean `ralplan %s %s`. %s", call.Mode, c.short(c.Approved), executionNote)
		}
		c.record = record{}
		return response{note: note}
	case call.Forced || call.Goal == "" || c.namesPlan(call.Goal):
		return response{}
	}
	verdict := gate.Judge(call.Goal)
	if verdict.Concrete {
		return response{}
	}
	why := fmt.Sprintf("ralplan: this goal is too vague for %s (%s)", call.Mode, strings.Join(verdict.Reasons, "; "))
	const skip = `To skip planning, send it again with "force:" or "!" in front of the goal.`
	if c.host == host.Cursor {
		return response{verdict: deny, reason: fmt.Sprintf("%s. Plan it first: %s %.200s\n%s", why, c.host.Skill(), text.Line(call.Goal), skip)}
	}
	c.freeze(call.Goal)
	c.Gated = true
	return response{
		notice: why + ", so it is planned first. " + skip,
		note:   fmt.Sprintf("%s, so do not start it, whatever other hooks say. %s", why, c.startNote()),
	}
}

// namesPlan reports whether a goal points at a saved plan, which planning again would not improve.
func (c *conversation) namesPlan(goal string) bool {
	for word := range strings.FieldsFuncSeq(goal, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`'\"@", r) }) {
		if end := strings.Index(word, ".md"); end > 0 && c.findPlan(word[:end]) != "" {
			return true
		}
	}
	return false
}

// findPlan returns the path of a saved plan, given its name or its path, or "".
func (c *conversation) findPlan(name string) string {
	path := store.Open(c.root()).Path(store.PlanNamed(filepath.Base(name)))
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}
