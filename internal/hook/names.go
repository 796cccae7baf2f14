package hook

import (
	"slices"
	"strings"
	"unicode"
)

// The hosts' own tools.
const (
	editingTools    = "Write Edit MultiEdit NotebookEdit apply_patch Delete StrReplace EditNotebook"
	schedulingTools = "CronCreate ScheduleWakeup RemoteTrigger TeamCreate create_goal"
	// harmlessTools change no more than the conversation, and their names do not begin by saying so.
	harmlessTools = `Glob LS LSP ToolSearch SemanticSearch AskUserQuestion AskQuestion TodoWrite TaskCreate TaskUpdate TaskGet TaskList TaskOutput TaskStop
		BashOutput KillShell CronList CronDelete EnterPlanMode ExitPlanMode StructuredOutput ReportFindings SubagentHandback Await tool_search
		update_plan update_goal request_user_input request_user_input_async message_userrequest_user_input send_message_to_user_async
		clockcurr_time clocksleep spawn_agent wait_agent send_input close_agent collaborationspawn_agent collaborationwait_agent
		collaborationsend_message collaborationfollowup_task collaborationinterrupt_agent collaborationlist_agents`
	executionModes = "ralph ralph-loop team autopilot ultrawork ultragoal ultraqa ultrapilot swarm execute launch autoresearch self-improve loop batch"
)

// The words by which another's tool says what it does.
const (
	readingWords = "get list read search find fetch view show describe lookup grep hover goto diagnostics"
	// topics may stand before the verb, as may the name of the tool's server.
	topics       = "web lsp ast code"
	writingWords = `add append apply approve cancel clear click close commit copy create delete deploy dismiss drop edit exec execute insert install kill mark merge
		modify move patch post publish push put remove rename replace reset restart revert run save send set start stop submit sync trigger update upload upsert write`
)

// knownReaders are tools of widely used MCP servers that only read, and do not say so.
const knownReaders = "resolve-library-id query-docs sequentialthinking directory_tree"

func among(name, list string) bool { return slices.Contains(strings.Fields(list), name) }

func anyAmong(names []string, list string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return among(name, list) })
}

// readsByName trusts a name that opens with a verb of reading, or ends in "read",
// and has no word for writing. The host's own permissions still apply to the tool.
func readsByName(name string) bool {
	server := ""
	if at := strings.LastIndex(name, "__"); at >= 0 {
		server, name = name[:at], name[at+len("__"):]
	}
	words := wordsOf(name)
	switch {
	case among(name, knownReaders):
		return true
	case len(words) == 0 || anyAmong(words, "and or then"):
		return false
	case words[0] == "get": // what follows is a noun, as in get_commit
		return true
	case anyAmong(words, writingWords):
		return false
	case words[0] == "git" && len(words) > 1: // its fetch writes
		return among(words[1], "status log diff show blame grep")
	}
	if len(words) > 1 && !among(words[0], readingWords) && (among(words[0], topics) || slices.Contains(wordsOf(server), words[0])) {
		words = words[1:]
	}
	return among(words[0], readingWords) || words[len(words)-1] == "read"
}

// wordsOf splits get_issue, get-issue and getIssue alike.
func wordsOf(name string) []string {
	var spaced strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(rune(name[i-1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// forbidden says why not even consent lets a frozen agent start a program, or
// returns "". A consent is given quickly, and these would end or void the freeze.
func forbidden(call []string) string {
	program, args := call[0], call[1:]
	has := func(list string) bool { return anyAmong(args, list) }
	switch {
	case program == "git" && among(gitCommand(args), "commit push"):
		return "it commits or pushes"
	case among(program, "gh glab") && has("pr mr") && has("create new merge"):
		return "it opens or merges a pull request"
	case program == "ralplan" && has("approve reject cancel open --yes hook setup"):
		return "only the user decides on a plan or ends the freeze"
	case program == "ralplan" && has("ralph team") || among(program, "omc omx oh-my-claudecode"):
		return "it starts an execution mode"
	case among(program, "claude claude-code codex cursor-agent"):
		return "another agent would not be frozen"
	}
	return ""
}

func gitCommand(args []string) string {
	for i := 0; i < len(args); i++ {
		if among(args[i], "-C -c --git-dir --work-tree") {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			return args[i]
		}
	}
	return ""
}
