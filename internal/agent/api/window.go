package api

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// replyRoom is the most of a window that is kept for the reply and its reasoning.
const replyRoom = 32_000

// window is what is known of a model's context window. 0 is unknown.
type window struct {
	set    int // by the user
	stated int // by the server
	usable int // in estimated tokens: those two, or a guess from how requests have failed
}

func windowOf(setting int) window { return window{set: setting, usable: setting} }

// rulesOut reports whether a prompt is too long for certain, and not only by a guess.
func (w window) rulesOut(tokens int) bool {
	return w.set > 0 && tokens > room(w.set) || w.stated > 0 && tokens > room(w.stated)
}

func (w *window) narrow(tokens int) {
	if tokens > 0 && (w.usable == 0 || tokens < w.usable) {
		w.usable = tokens
	}
}

// calibrate narrows the window for a tokenizer that counts more than was estimated.
func (w *window) calibrate(estimated, counted int) {
	if counted > estimated {
		w.narrow(w.stated * estimated / counted)
	}
}

// estimate errs on the high side: code runs to about 3.5 bytes a token, and
// Korean to as much as three tokens for two syllables.
func estimate(text string) int {
	sixths := 0
	for i := range len(text) {
		if text[i] < utf8.RuneSelf {
			sixths += 2
		} else {
			sixths += 3
		}
	}
	return sixths/6 + 4 // a block's framing
}

// room is the part of a window that a prompt may fill. The reply needs the rest.
func room(window int) int { return window - min(window/4, replyRoom) }

func (c *conversation) tokens() int {
	total := estimate(c.brief.System) + estimate(c.own())
	for _, t := range c.tools {
		total += t.tokens
	}
	for _, block := range c.shared {
		total += estimate(block)
	}
	for _, s := range c.steps {
		for _, item := range s.echo {
			total += estimate(string(item))
		}
		for _, call := range s.calls {
			total += estimate(call.result)
		}
	}
	return total
}

// fit leaves out evidence until the conversation fits the window, and reports
// whether it does. Providers sign their reasoning along with what came before
// it, so the steps are not edited: they go, and their results become evidence.
func (c *conversation) fit(w window) bool {
	c.window = w
	if w.usable == 0 || c.tokens() <= room(w.usable) {
		return true
	}
	results := c.results()
	c.steps, c.found, c.trimmed = nil, nil, true
	c.share(func(string) bool { return false })
	free := room(w.usable) - c.tokens()
	if free < 0 {
		return false
	}
	free -= free / 3 // for the look-ups to come
	take := func(evidence string) bool {
		tokens := estimate(evidence)
		if tokens > free {
			return false
		}
		free -= tokens
		return true
	}
	for _, result := range slices.Backward(results) {
		if take(result) {
			c.found = append(c.found, result)
		}
	}
	slices.Reverse(c.found)
	c.share(take)
	return true
}

// bare is the size of the conversation with no evidence at all.
func (c *conversation) bare() int {
	least := conversation{brief: c.brief, tools: c.tools, trimmed: true}
	least.share(func(string) bool { return false })
	return least.tokens()
}

func (c *conversation) canShrink() bool { return c.tokens() > c.bare() }

// smallerWindow is the window to assume after an overflow: one with room for
// half the evidence that was sent.
func (c *conversation) smallerWindow() int {
	want := (c.tokens() + c.bare()) / 2
	return min(want*4/3, want+replyRoom)
}

// clip cuts a result, at the end of a line, to an eighth of the window.
func clip(result string, window int) string {
	limit := window / 8 * 3
	if window == 0 || len(result) <= limit {
		return result
	}
	head := result[:limit]
	if end := strings.LastIndexByte(head, '\n'); end > 0 {
		head = head[:end]
	}
	return strings.ToValidUTF8(head, "") + "\n(cut to fit your context window; ask for less at a time)"
}
