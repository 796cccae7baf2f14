package readonly

import "slices"

// The flags of git's commands that show history and differences. Left out are
// --output, which writes, and --ext-diff, --show-signature and --help, which start programs.
const (
	gitShowLetters = "B:C:EFG:L:M:PRS:U:abcgimn:prstuwz"
	gitShowNames   = `oneline graph decorate no-decorate format pretty date abbrev abbrev-commit no-abbrev color no-color all branches tags remotes
		author committer grep all-match invert-grep regexp-ignore-case since until after before max-count skip reverse follow first-parent
		merges no-merges left-right cherry-pick ancestry-path topo-order date-order count parents merge-base full-history
		patch no-patch raw stat numstat shortstat dirstat summary compact-summary name-only name-status unified function-context cached staged
		no-index check quiet exit-code diff-filter find-renames find-copies no-renames word-diff color-words minimal patience histogram
		ignore-all-space ignore-space-change ignore-blank-lines pickaxe-regex pickaxe-all relative submodule no-ext-diff no-textconv`
	gitRefNames = "list all remotes verbose contains no-contains merged no-merged points-at sort format count color no-color show-current"
)

// withoutGitOptions drops the harmless options that stand before git's command.
func withoutGitOptions(args []word) []word {
	for len(args) > 1 {
		switch option, value := args[0], args[1]; {
		case option.is("-C") && value.exact, option.is("-c") && value.matches(`(?i)^(color\.ui=\w+|core\.quotepath=\w+|core\.pager=cat)$`):
			args = args[2:]
		case option.is("--no-pager"), option.is("-P"), option.is("--no-optional-locks"):
			args = args[1:]
		default:
			return args
		}
	}
	return args
}

func proveGit(args []word) error {
	show := usage{letters: gitShowLetters, names: gitShowNames}.prove
	commands := map[string]proof{
		"status":   usage{letters: "bsu:vz", names: "short branch porcelain long verbose untracked-files ignored show-stash"}.prove,
		"blame":    usage{letters: "C:L:M:elnpstw", names: "porcelain line-porcelain date since"}.prove,
		"shortlog": usage{letters: "ens", names: gitShowNames + " numbered email"}.prove,
		"grep": usage{letters: "A:B:C:EFGHILPWace:hilm:nopqvwz",
			names: searchFlags + " cached untracked extended-regexp perl-regexp name-only heading break and or not"}.prove,
		"ls-files": usage{letters: "cdimostz", names: "cached deleted modified others ignored stage exclude-standard error-unmatch full-name directory"}.prove,
		"ls-tree":  usage{letters: "dlrtz", names: "name-only full-tree long"}.prove,
		"cat-file": usage{letters: "epst"}.prove,
		"rev-parse": usage{letters: "q", names: `verify quiet short abbrev-ref symbolic-full-name show-toplevel show-prefix git-dir git-common-dir
			is-inside-work-tree is-shallow-repository`}.prove,
		"describe":     usage{names: "tags always long abbrev"}.prove,
		"merge-base":   usage{names: "is-ancestor fork-point"}.prove,
		"check-ignore": usage{letters: "qv"}.prove,
		"for-each-ref": usage{names: gitRefNames}.prove,
		"show-ref":     usage{names: "heads tags"}.prove,
		"branch":       listing(usage{letters: "arv", names: gitRefNames}),
		"tag":          listing(usage{letters: "ln:", names: gitRefNames}),
		"remote":       subcommands(map[string]proof{"": anything, "-v": atMost(0), "get-url": usage{}.prove, "show": usage{}.prove}),
		"submodule":    subcommands(map[string]proof{"status": usage{names: "recursive"}.prove}),
		"symbolic-ref": usage{letters: "q", names: "short quiet", operands: atMost(1)}.prove,
		"cherry":       usage{letters: "v"}.prove,
		"stash":        subcommands(map[string]proof{"list": show, "show": show}),
		"reflog":       usage{letters: gitShowLetters, names: gitShowNames, operands: script(`^(show|HEAD)$`)}.prove,
		"worktree":     subcommands(map[string]proof{"list": usage{names: "porcelain"}.prove}),
		"config":       proveGitConfig,
		"--version":    atMost(0),
	}
	return subcommands(each(commands, "log show diff diff-tree rev-list", show))(withoutGitOptions(args))
}

// proveGitConfig passes a key with no value to give it. A word with no dot, such as edit, is a command.
func proveGitConfig(args []word) error {
	u := usage{letters: "lz", names: "get get-all get-regexp list global local system show-origin show-scope", operands: atMost(1)}
	if !slices.ContainsFunc(args, func(w word) bool { return w.matches(`^(-l|--list|--get.*|list|\w.*\..+)$`) }) {
		u.operands = atMost(0)
	}
	return u.prove(args)
}

// listing is for branch and tag, which create the name that they are given unless they list.
func listing(u usage) proof {
	return func(args []word) error {
		first := slices.IndexFunc(args, func(w word) bool { return !w.matches(`^-[arv]+$`) })
		if first < 0 || !args[first].matches(`^(-l|--(list|contains|merged|no-merged|points-at))$`) {
			u.operands = atMost(0)
		}
		return u.prove(args)
	}
}
