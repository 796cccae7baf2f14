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
		switch {
		case args[0].is("-C") && args[1].exact:
			args = args[2:]
		case args[0].is("--no-pager") || args[0].is("-P") || args[0].is("--no-optional-locks"):
			args = args[1:]
		default:
			return args
		}
	}
	return args
}

func proveGit(args []word) error {
	show := usage{letters: gitShowLetters, names: gitShowNames}.prove
	reading := usage{letters: "lz", names: "global local system show-origin show-scope"}.prove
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
		"remote":       subcommands(map[string]proof{"": anything, "-v": atMost(0), "get-url": usage{}.prove}),
		"stash":        subcommands(map[string]proof{"list": show, "show": show}),
		"reflog":       subcommands(map[string]proof{"": anything, "show": show}),
		"worktree":     subcommands(map[string]proof{"list": usage{names: "porcelain"}.prove}),
		"config":       subcommands(each(map[string]proof{}, "--get --get-all --get-regexp --list -l", reading)),
		"--version":    atMost(0),
	}
	return subcommands(each(commands, "log show diff diff-tree rev-list", show))(withoutGitOptions(args))
}

// listing is for branch and tag, which create the name that they are given unless they list.
func listing(u usage) proof {
	return func(args []word) error {
		if len(args) == 0 || !slices.ContainsFunc([]string{"--list", "-l", "--contains", "--merged", "--no-merged", "--points-at"}, args[0].is) {
			u.operands = atMost(0)
		}
		return u.prove(args)
	}
}
