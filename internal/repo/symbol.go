package repo

import (
	"context"
	"slices"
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

// Symbols finds all the names in one pass. Of a qualified name, such as
// Client.Do, the last part counts. A name that occurs nowhere has a zero Symbol.
func (r *Repo) Symbols(ctx context.Context, names ...string) (map[string]Symbol, error) {
	paths, err := r.Files()
	if err != nil {
		return nil, err
	}
	symbols := make(map[string]Symbol, len(names))
	var words []string
	var literals []literal
	for _, name := range names {
		symbols[name] = Symbol{}
		if word := lastWord(name); word != "" && !slices.Contains(words, word) {
			words, literals = append(words, word), append(literals, newLiteral(word, false))
		}
	}
	if words == nil {
		return symbols, nil
	}
	byFile := make([]map[string]Symbol, len(paths))
	err = r.Scan(ctx, paths, func(i int, data []byte) bool {
		byFile[i] = symbolsIn(paths[i], data, words, literals)
		return true
	})
	for name, all := range symbols {
		word := lastWord(name)
		for _, found := range byFile {
			all.Definitions = append(all.Definitions, found[word].Definitions...)
			all.Uses = append(all.Uses, found[word].Uses...)
			all.Omitted += found[word].Omitted
		}
		symbols[name] = all
	}
	return symbols, err
}

func symbolsIn(path string, data []byte, words []string, literals []literal) map[string]Symbol {
	var found map[string]Symbol
	isCode := IsCode(path)
	for number, line := range candidates(path, data, literals) {
		for _, word := range words {
			at := indexWord(line, word)
			if at < 0 {
				continue
			}
			if found == nil {
				found = map[string]Symbol{}
			}
			symbol, match := found[word], Match{path, number, around(line, at, matchWidth)}
			switch {
			case isCode && Defines(line[:at], line[at+len(word):]):
				symbol.Definitions = append(symbol.Definitions, match)
			case len(symbol.Uses) < maxUsesInFile:
				symbol.Uses = append(symbol.Uses, match)
			default:
				symbol.Omitted++
			}
			found[word] = symbol
		}
	}
	return found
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

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
