package evidence

import (
	"path"
	"strconv"
	"strings"

	"ralplan/internal/text"
)

const maxMentions = 200

// mention is something in a task that may name a file: a path, or a frame of a
// stack trace.
type mention struct {
	path string
	line int
}

var mentionPattern = text.Pattern(`([\w@.\\/-]*[./\\][\w-]*\w|\w+file\b)(?:(?::|#L|", line |\(|:line )(\d+))?`)

func mentions(task string) []mention {
	var all []mention
	for _, match := range mentionPattern().FindAllStringSubmatch(task, maxMentions) {
		line, _ := strconv.Atoi(match[2])
		all = append(all, mention{strings.ReplaceAll(match[1], `\`, "/"), line})
	}
	return all
}

// markMentions shares each mention among the files whose paths end most like it,
// since a trace comes from another machine and a person gives only the end.
func markMentions(mentions []mention, docs []doc) {
	byName := map[string][]*doc{}
	for _, m := range mentions {
		byName[path.Base(m.path)] = nil
	}
	for i := range docs {
		name := path.Base(docs[i].path)
		if same, wanted := byName[name]; wanted {
			byName[name] = append(same, &docs[i])
		}
	}
	for _, m := range mentions {
		var best []*doc
		longest := 0
		for _, d := range byName[path.Base(m.path)] {
			switch n := sharedEnd(m.path, d.path); {
			case n > longest:
				best, longest = []*doc{d}, n
			case n == longest:
				best = append(best, d)
			}
		}
		// One shared name says little of a path that goes on differently on both sides.
		isElsewhere := longest == 1 && strings.Contains(strings.TrimPrefix(m.path, "./"), "/")
		for _, d := range best {
			share := 1 / float64(len(best))
			if isElsewhere && strings.Contains(d.path, "/") {
				share /= 4
			}
			d.named = max(d.named, share)
			if m.line > 0 {
				d.namedLines = append(d.namedLines, m.line)
			}
		}
	}
}

// sharedEnd counts the last parts that two paths have in common. Equal paths
// also share the root.
func sharedEnd(a, b string) int {
	if path.Clean(a) == b {
		return strings.Count(b, "/") + 2
	}
	partsA, partsB := strings.Split(a, "/"), strings.Split(b, "/")
	n := 0
	for n < min(len(partsA), len(partsB)) && partsA[len(partsA)-1-n] == partsB[len(partsB)-1-n] {
		n++
	}
	return n
}
