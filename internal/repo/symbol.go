package repo

import (
	"context"
	"strings"
)

// maxUsesInFile bounds the memory that a name like "err" can take.
const maxUsesInFile = 40

// Symbol is where a name stands as a whole word.
type Symbol struct {
	Definitions, Uses []Match
	// Omitted counts the uses past the first 40 of each file.
	Omitted int
}

// Symbol finds a name. Of a qualified one, such as Client.Do, the last part counts.
func (r *Repo) Symbol(ctx context.Context, name string) (Symbol, error) {
	word := lastWord(name)
	paths, err := r.Files()
	if err != nil || word == "" {
		return Symbol{}, err
	}
	var places row
	for i := range len(word) {
		places = append(places, word[i:i+1])
	}
	holdsWord := sieve{{newNeedle(places)}}
	byFile := make([]Symbol, len(paths))
	err = r.Scan(ctx, paths, func(i int, data []byte) bool {
		for number, line := range holdsWord.lines(paths[i], data) {
			byFile[i].add(word, Match{paths[i], number, line})
		}
		return true
	})
	var all Symbol
	for _, found := range byFile {
		all.Definitions = append(all.Definitions, found.Definitions...)
		all.Uses = append(all.Uses, found.Uses...)
		all.Omitted += found.Omitted
	}
	return all, err
}

func (s *Symbol) add(word string, match Match) {
	line := match.Text
	at := indexWord(line, word)
	match.Text = around(line, at, matchWidth)
	switch {
	case at < 0:
	case Defines(line[:at], line[at+len(word):]) && IsCode(match.Path):
		s.Definitions = append(s.Definitions, match)
	case len(s.Uses) < maxUsesInFile:
		s.Uses = append(s.Uses, match)
	default:
		s.Omitted++
	}
}

func lastWord(name string) string {
	name = strings.TrimSuffix(strings.TrimSpace(name), "()")
	if at := strings.LastIndexAny(name, ".:#> "); at >= 0 {
		name = name[at+1:]
	}
	if "["+name+"]" == marker || strings.ContainsAny(name, "[]") {
		return "" // it would find a marker only if the secret behind it held the name too
	}
	return name
}

func indexWord(line, word string) int {
	for from := 0; ; {
		at := strings.Index(line[from:], word)
		if at < 0 {
			return -1
		}
		at += from
		end := at + len(word)
		if (at == 0 || !isWordByte(line[at-1])) && (end == len(line) || !isWordByte(line[end])) {
			return at
		}
		from = at + 1
	}
}
