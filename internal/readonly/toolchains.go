package readonly

// toolchains holds what only reads in the tools of languages and forges, and in ralplan.
// Fetching counts as reading, and so does filling a cache outside the project.
func toolchains() map[string]proof {
	versions := func(proofs map[string]proof) proof { return subcommands(each(proofs, "--version", atMost(0))) }
	viewing := usage{letters: "L:R:cq:s:", names: "repo json jq comments limit state author assignee label search base head name-only log log-failed branch"}.prove
	pip := versions(each(map[string]proof{}, "list show freeze", usage{letters: "f", names: "format outdated"}.prove))
	python := versions(map[string]proof{"-V": atMost(0)})
	return each(map[string]proof{
		"go": subcommands(map[string]proof{
			"list":    usage{oneDash: true, names: "m f e json deps test find tags"}.prove,
			"doc":     usage{oneDash: true, names: "all c cmd short src u"}.prove,
			"env":     usage{oneDash: true, names: "json changed"}.prove,
			"version": usage{oneDash: true, names: "m"}.prove,
			"mod":     subcommands(each(map[string]proof{}, "graph why", usage{oneDash: true, names: "m"}.prove)),
		}),
		"node":   versions(map[string]proof{"-v": atMost(0)}),
		"npm":    versions(each(map[string]proof{"-v": atMost(0)}, "ls list view info outdated explain why", usage{names: "json depth all"}.prove)),
		"python": python, "python3": python, "pip": pip, "pip3": pip,
		"gh": versions(each(map[string]proof{
			"api":    usage{letters: "q:", names: "jq paginate"}.prove, // with no field and no method, it is a GET
			"search": viewing,
		}, "pr issue run repo release", subcommands(each(map[string]proof{}, "view list diff checks status", viewing)))),
		// Under an agent, open prints a link that cannot approve.
		"ralplan": versions(each(map[string]proof{
			"open":    usage{names: "once"}.prove,
			"context": usage{names: "json limit"}.prove,
		}, "status list show check next gate doctor help --help", usage{letters: "h", names: "json help"}.prove)),
	}, "cargo rustc ruby java docker", versions(map[string]proof{}))
}
