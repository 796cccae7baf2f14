package gate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// sentence is a line, split around the name of a mode.
type sentence struct {
	left, name, right string
	marked            bool // by a $, a / or the word "mode": it is no person or team
	lexicons          []*lexicon
}

// spokenCommand reads a command in a sentence: "ralph fix it", "랄프로 고쳐줘".
func spokenCommand(line string) (mode, goal string, ok bool) {
	// Logs, quotations and lists open with a mark, and our own messages name ralplan.
	first, _ := utf8.DecodeRuneInString(line)
	if !unicode.IsLetter(first) && first != '$' || strings.Contains(strings.ToLower(line), "ralplan") {
		return "", "", false
	}
	for at := 0; at < len(line); at = literalAt(line, at).end {
		mode, rest, marked := cutMarkedMode(line[at:])
		if !marked {
			if mode, rest, ok = cutMode(line[at:]); !ok {
				continue
			}
		}
		right, saysMode := cutWordMode(rest)
		s := sentence{line[:at], line[at : len(line)-len(rest)], right, marked || saysMode, lexiconsFor(line)}
		// "Team" is far more often a word than a mode.
		if mode == "team" && !s.marked && (s.name != "team" || !s.onlyCourtesy(s.withoutLead())) {
			continue
		}
		goal, ok = s.goal(mode)
		return mode, goal, ok
	}
	return "", "", false
}

func cutWordMode(s string) (string, bool) {
	trimmed := strings.TrimPrefix(s, " ")
	for _, word := range [...]string{"mode", "모드", "モード", "模式"} {
		if hasPrefixFold(trimmed, word) && wordEnd(trimmed, 0, len(word)) == len(word) {
			return trimmed[len(word):], true
		}
	}
	return s, false
}

// goal returns the sentence without the name, and whether the name is a command.
func (s sentence) goal(mode string) (string, bool) {
	left := s.withoutLead()
	right, trail := s.cutTrail()
	if s.isTopic(trail) {
		return "", false
	}
	led, trailed, first := left != strings.TrimSpace(s.left), trail.has(after), s.onlyCourtesy(left)
	if first {
		left = ""
	}
	goal := strings.TrimSpace(strings.TrimRight(left, " ,、") + " " + strings.TrimLeft(right, " :,、"))
	if strings.Trim(goal, ".!。") == "" {
		goal = ""
	}
	english := len(s.lexicons) == 1
	plainTeam := mode == "team" && !s.marked
	person := slices.Contains([]string{"Ralph", "拉尔夫", "拉爾夫"}, s.name) && !s.marked
	ordered := s.orders(goal) || goal == "" && !plainTeam
	if !s.setsOff(goal) && (!s.marked || !english && !trailed && !led) && s.isOrdinaryWord(mode, goal, first) {
		return "", false
	}
	switch {
	case first && !led && s.name[0] == '$':
		return goal, !strings.HasPrefix(right, "=")
	case person && slices.ContainsFunc([]string{"让", "讓", "叫", "给", "給"}, func(ask string) bool { return strings.HasSuffix(strings.TrimSpace(s.left), ask) }):
		return "", false // 让Ralph看一下
	case !english && (trailed || led): // 랄프로 ..., ラルフで..., 用ralph...
		return goal, ordered
	case first && led: // use ralph to ..., run autopilot on ...
		return goal, ordered && (trailed || !person || goal == "") || trailed && !plainTeam && !person
	case first && plainTeam && !english: // team 페이지 고쳐줘
		return goal, s.setsOff(goal)
	case first: // ralph fix ...
		joined, _ := utf8.DecodeRuneInString(s.right)
		return goal, ordered && !trailed && (!unicode.IsLetter(joined) || isLetter(s.name[0])) &&
			(joined != ',' || !person && !plainTeam)
	case led: // fix it with ralph
		return goal, ordered && !person && (trailed || strings.Trim(right, ".! ") == "")
	}
	return goal, ordered && right == "" && mode == "ultrawork" // fix it ulw
}

// setsOff reports whether a mark, a colon or an option makes the name a command's.
func (s sentence) setsOff(goal string) bool {
	return !unicode.IsLetter([]rune(s.name)[0]) || strings.HasPrefix(strings.TrimSpace(s.right), ":") || goal != withoutOptions(goal)
}

// isOrdinaryWord tells "team" and "autopilot" from the modes where both take the same particle or
// preposition: "team으로 필터링", "a cluster with autopilot". A mode gets open work, and no single part.
func (s sentence) isOrdinaryWord(mode, goal string, first bool) bool {
	terms := s.scan(goal, shapeKinds)
	open := terms.kinds().has(openVerb | openScope | project | hedge | quality)
	switch foreign := len(s.lexicons) > 1; {
	case goal == "":
		return false
	case mode == "team" && foreign, mode == "autopilot" && !foreign && !first:
		return !open || terms.kinds().has(part)
	case mode == "autopilot" && foreign: // 오토파일럿 모듈 is one noun
		return terms.kinds().has(part) || terms.opensWith(project)
	}
	return false
}

// withoutLead returns what stands before the name, less a "use" or a "with".
func (s sentence) withoutLead() string {
	left := strings.TrimSpace(s.left)
	terms := s.scan(left, commandKinds)
	if n := len(terms); n > 0 && terms[n-1].end == len(left) && terms[n-1].kind.has(before) {
		return left[:terms[n-1].start]
	}
	return left
}

// cutTrail returns the kind of the term straight after the name, and what
// follows the name, less a "to" or a particle.
func (s sentence) cutTrail() (string, kind) {
	right := strings.TrimSpace(s.right)
	terms := s.scan(right, commandKinds)
	switch {
	case len(terms) == 0 || terms[0].start > 0:
		return right, 0
	case terms[0].kind.has(after):
		return right[terms[0].end:], terms[0].kind
	}
	return right, terms[0].kind
}

// isTopic reports whether the sentence asks or talks about the mode.
func (s sentence) isTopic(trail kind) bool {
	left, right := s.scan(s.left, commandKinds), s.scan(s.right, commandKinds)
	if left.kinds().has(mention|asking) || trail.has(mention) {
		return true
	}
	if strings.HasSuffix(s.right, "?") && !(left.kinds() | right.kinds()).has(courtesy) {
		return true
	}
	// English asks at the start of a sentence, and the other languages at its end.
	return slices.ContainsFunc(right, func(h hit) bool { return h.kind.has(asking) && !isLetter(s.right[h.start]) })
}

func (s sentence) onlyCourtesy(left string) bool {
	rest := []byte(left)
	for _, h := range s.scan(left, courtesy) {
		clear(rest[h.start:h.end])
	}
	return strings.Trim(string(rest), "\x00 ,、") == ""
}

// orders reports whether a goal reads as an instruction. English opens one with
// a plain verb; the other languages have theirs further on.
func (s sentence) orders(goal string) bool {
	const verbs = action | change | mend | scaling | openVerb | opener
	goal = unwrap(goal)
	word, rest, _ := strings.Cut(goal, " ")
	if _, forced := cutForce(goal); forced || goal != withoutOptions(goal) || isPlanPath(word) {
		return true
	}
	terms := s.scan(goal, shapeKinds|opener)
	if len(s.lexicons) > 1 {
		return terms.kinds().has(verbs | hedge | quality)
	}
	// In "team build is failing" the would-be verb is a noun.
	return terms.opensWith(verbs) && isPlainForm(strings.ToLower(word)) && !s.scan(rest, mention).opensWith(mention)
}

// isPlainForm tells "fix" from "fixes", "fixed", "fixing" and the heading "fix:".
func isPlainForm(word string) bool {
	if slices.Contains([]string{"this", "everything", "bring", "speed", "embed", "focus"}, word) || strings.HasSuffix(word, "ss") {
		return true
	}
	return !slices.ContainsFunc([]string{"s", "ed", "ing", ":"}, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

func (s sentence) scan(piece string, wanted kind) clause {
	r := request{text: piece, literals: literals(piece), lexicons: s.lexicons}
	return r.terms(wanted, code|quotation)
}

func (c clause) opensWith(k kind) bool {
	return len(c) > 0 && c[0].start == 0 && c[0].kind.has(k)
}
