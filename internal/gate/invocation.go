package gate

import (
	"strings"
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
	{"team", "team"}, {"팀", "team"}, {"チーム", "team"}, {"团队", "team"}, {"團隊", "team"},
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

// slashCommand reads /ralph and /plugin:ralph, which a host runs whatever follows.
func slashCommand(line string) (mode, goal string, ok bool) {
	if !strings.HasPrefix(line, "/") {
		return "", "", false
	}
	return cutMarkedMode(line)
}

// cutMarkedMode reads a mode's name after a / or a $, and a plugin's name if any.
func cutMarkedMode(s string) (mode, rest string, ok bool) {
	if s == "" || s[0] != '/' && s[0] != '$' {
		return "", "", false
	}
	if mode, rest, ok = cutMode(s[1:]); ok {
		return mode, rest, true
	}
	if plugin, name, found := strings.Cut(s[1:], ":"); found && !strings.ContainsAny(plugin, " /") {
		return cutMode(name)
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

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
