package gate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Call is a command to an execution mode.
type Call struct {
	Mode   string // ralph, team, autopilot or ultrawork
	Goal   string // the rest of the prompt; it may be empty
	Forced bool   // the user asked to skip the gate
}

// modes maps every spelling of a mode to its name.
var modes = [...]struct{ spelling, name string }{
	{"ralph", "ralph"}, {"랄프", "ralph"}, {"ラルフ", "ralph"}, {"拉尔夫", "ralph"}, {"拉爾夫", "ralph"},
	{"team", "team"}, {"팀 모드", "team"}, {"팀모드", "team"}, {"チームモード", "team"}, {"团队模式", "team"}, {"團隊模式", "team"},
	{"autopilot", "autopilot"}, {"오토파일럿", "autopilot"}, {"オートパイロット", "autopilot"},
	{"ultrawork", "ultrawork"}, {"ulw", "ultrawork"}, {"울트라워크", "ultrawork"}, {"ウルトラワーク", "ultrawork"},
}

// longestOpening is how much of a prompt's first line can hold a command, in bytes.
const longestOpening = 1024

// Invocation finds a command to ralph, team, autopilot or ultrawork. Only the
// first line can be one, so that nothing pasted below it starts anything.
func Invocation(prompt string) (Call, bool) {
	line, below := opening(prompt)
	line, forced := cutForce(line)
	mode, goal, ok := slashCommand(line)
	if !ok {
		mode, goal, ok = spokenCommand(line)
	}
	if !ok {
		return Call{}, false
	}
	goal, forcedGoal := cutForce(withoutOptions(goal))
	return Call{mode, unwrap(strings.TrimSpace(goal + below)), forced || forcedGoal}, true
}

// opening splits a prompt into its first line, normalized, and the rest.
func opening(prompt string) (line, below string) {
	prompt = strings.TrimSpace(prompt)
	end := min(len(prompt), longestOpening)
	if i := strings.IndexByte(prompt[:end], '\n'); i >= 0 {
		end = i
	}
	for end > 0 && end < len(prompt) && (!utf8.RuneStart(prompt[end]) || prompt[end-1] == ' ') {
		end--
	}
	return normalize(prompt[:end]), prompt[end:]
}

func cutForce(s string) (string, bool) {
	for _, prefix := range [...]string{"force:", "!"} {
		if hasPrefixFold(s, prefix) {
			return strings.TrimSpace(s[len(prefix):]), true
		}
	}
	return s, false
}

// withoutOptions drops what a mode takes before its goal: "--flag", "3:executor".
func withoutOptions(goal string) string {
	for {
		goal = strings.TrimLeft(goal, " \t:,、")
		word, rest, _ := strings.Cut(goal, " ")
		if !strings.HasPrefix(word, "--") && !isHeadcount(word) {
			return goal
		}
		goal = rest
	}
}

func isHeadcount(word string) bool {
	agent, ok := strings.CutPrefix(strings.TrimLeft(word, "0123456789"), ":")
	return ok && isDigit(word[0]) && agent != "" && isLetter(agent[0])
}

// slashCommand reads /ralph, $ralph and /plugin:ralph.
func slashCommand(line string) (mode, goal string, ok bool) {
	if !strings.HasPrefix(line, "/") && !strings.HasPrefix(line, "$") {
		return "", "", false
	}
	line = line[1:]
	if mode, goal, ok = cutMode(line); ok {
		return mode, goal, true
	}
	if plugin, rest, found := strings.Cut(line, ":"); found && !strings.ContainsAny(plugin, " /") {
		return cutMode(rest)
	}
	return "", "", false
}

// cutMode reads a mode's name that is not the start of a longer word or a path.
func cutMode(s string) (mode, rest string, ok bool) {
	for _, m := range modes {
		if hasPrefixFold(s, m.spelling) {
			rest = s[len(m.spelling):]
			if rest == "" || rest == "." || rest[0] == ':' || !isTokenByte(rest[0]) && rest[0] != '\'' {
				return m.name, rest, true
			}
		}
	}
	return "", "", false
}

// spokenCommand reads a command in a sentence: "ralph fix it", "랄프로 고쳐줘".
func spokenCommand(line string) (mode, goal string, ok bool) {
	// Our own messages name ralplan, and logs and quotations open with a mark.
	if first, _ := utf8.DecodeRuneInString(line); !unicode.IsLetter(first) || strings.Contains(strings.ToLower(line), "ralplan") {
		return "", "", false
	}
	for at := 0; at < len(line); at = literalAt(line, at).end {
		if mode, rest, ok := cutMode(line[at:]); ok {
			s := sentence{line, at, len(line) - len(rest), lexiconsFor(line)}
			goal, ok := s.goal()
			return mode, goal, ok
		}
	}
	return "", "", false
}

// sentence is a line with a mode's name from start to end.
type sentence struct {
	text       string
	start, end int
	lexicons   []*lexicon
}

// goal returns the sentence without the name, if the name is used as a command.
func (s sentence) goal() (string, bool) {
	name := s.text[s.start:s.end]
	left, right := strings.TrimSpace(s.text[:s.start]), strings.TrimSpace(s.text[s.end:])
	leftTerms, rightTerms := s.scan(left, commandKinds), s.scan(right, commandKinds)
	var lead, trail hit
	if n := len(leftTerms); n > 0 && leftTerms[n-1].end == len(left) {
		lead = leftTerms[n-1]
	}
	if len(rightTerms) > 0 && rightTerms[0].start == 0 {
		trail = rightTerms[0]
	}
	if leftTerms.kinds().has(mention|asking) || trail.kind.has(mention) || s.asks(right, rightTerms, leftTerms.kinds().has(courtesy)) {
		return "", false
	}
	if lead.kind.has(before) {
		left = left[:lead.start]
	}
	if trail.kind.has(after) {
		right = right[trail.end:]
	}
	first := s.onlyCourtesy(left)
	if first {
		left = ""
	}
	goal := strings.TrimSpace(strings.TrimRight(left, " ,、") + " " + strings.TrimLeft(right, " ,、."))
	team, asMode := strings.EqualFold(name, "team"), trail.kind.has(modeName)
	person := name == "Ralph" && !asMode
	switch {
	case trail.kind.has(after) && (asMode || !isLetter(s.text[s.end:][len(s.text[s.end:])-len(strings.TrimSpace(s.text[s.end:]))])):
		// A particle makes the name a means. "Mode" needs a verb as well.
		return goal, (first || asMode || !team) && (lead.kind.has(before) || first || len(s.lexicons) > 1) && s.orders(goal, true)
	case lead.kind.has(before) && first:
		return goal, !team || trail.kind.has(after) || s.orders(goal, false)
	case lead.kind.has(before):
		return goal, !team && !person && (len(s.lexicons) > 1 || s.orders(goal, false) && (trail.kind.has(after) || strings.Trim(right, ".! ") == ""))
	case first && team:
		return goal, name == "team" && s.orders(strings.TrimLeft(right, ": "), false)
	case first:
		spaced := s.end == len(s.text) || strings.ContainsAny(s.text[s.end:s.end+1], " :,") || strings.HasPrefix(right, "、") || isLetter(name[0])
		return goal, spaced && (goal == "" || trail.kind.has(opener) || s.orders(strings.TrimLeft(goal, ": "), true))
	}
	return goal, right == "" && (name == "ulw" || name == "ultrawork") && s.orders(goal, true)
}

func (s sentence) scan(piece string, wanted kind) clause {
	r := request{text: piece, literals: literals(piece), lexicons: s.lexicons}
	return r.terms(wanted, file|quotation)
}

// asks reports whether what follows the name makes the sentence a question.
func (s sentence) asks(right string, terms clause, polite bool) bool {
	if strings.HasSuffix(right, "?") && !polite && !terms.kinds().has(courtesy) {
		return true
	}
	return slices.ContainsFunc(terms, func(h hit) bool { return h.kind.has(asking) && !isLetter(right[h.start]) })
}

func (s sentence) onlyCourtesy(left string) bool {
	at := 0
	for _, h := range s.scan(left, courtesy) {
		if strings.Trim(left[min(at, h.start):h.start], " ,、") != "" {
			return false
		}
		at = h.end
	}
	return strings.Trim(left[at:], " ,、") == ""
}

// orders reports whether a goal reads as an instruction. English opens one with
// a plain verb; the other languages have theirs further on.
func (s sentence) orders(goal string, orEmpty bool) bool {
	const verbs = action | change | openVerb | opener
	words := strings.Fields(unwrap(goal))
	if len(words) == 0 {
		return orEmpty
	}
	if isHeadcount(words[0]) || strings.HasPrefix(words[0], "--") || isPlanPath(words[0]) {
		return true
	}
	goal = strings.Join(words, " ")
	terms := s.scan(goal, shapeKinds|opener)
	if len(s.lexicons) > 1 {
		return terms.kinds().has(verbs | hedge | quality)
	}
	verb := strings.ToLower(words[0])
	inflected := strings.HasSuffix(verb, "ed") && !strings.HasSuffix(verb, "eed") || strings.HasSuffix(verb, "ing") ||
		strings.HasSuffix(verb, "s") && !strings.HasSuffix(verb, "ss") && verb != "this" || strings.HasSuffix(verb, ":")
	// In "team build is failing" the would-be verb is a noun.
	second := s.scan(strings.Join(words[1:], " "), mention)
	subject := len(second) > 0 && second[0].start == 0
	return len(terms) > 0 && terms[0].start == 0 && terms[0].kind.has(verbs) && !inflected && !subject
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
