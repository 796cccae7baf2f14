package setup

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlTable is our table in a TOML file. It is found by parsing and not by
// markers, because Codex moves comments about when it adds tables of its own.
type tomlTable struct {
	name []string
	// lines are ours, each "key = value". Keys that the user adds to the table stay.
	lines []string
}

// statement is a table's heading, or a key and its value, with the rest of its last line.
type statement struct {
	table    []string
	key      string // "" for a heading
	from, to int
	end      int // of the key's value
}

func statements(source string) ([]statement, error) {
	if err := toml.Unmarshal([]byte(source), &struct{}{}); err != nil {
		if invalid, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := invalid.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return nil, err
	}
	parser := unstable.Parser{}
	parser.Reset([]byte(source))
	var all []statement
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		var names []string
		var last unstable.Range
		for keys := node.Key(); keys.Next(); {
			names, last = append(names, string(keys.Node().Data)), keys.Node().Raw
		}
		s := statement{from: strings.LastIndexByte(source[:last.Offset], '\n') + 1}
		if node.Kind == unstable.KeyValue {
			s.key, last = names[0], node.Raw
		} else {
			table = names
		}
		s.table, s.end = table, int(last.Offset+last.Length)
		rest, _, ended := strings.Cut(source[s.end:], "\n")
		if s.to = s.end + len(rest); ended {
			s.to++
		}
		all = append(all, s)
	}
	return all, parser.Error()
}

func (t tomlTable) install(old string) (string, error) {
	source := old
	for _, line := range append([]string{"[" + strings.Join(t.name, ".") + "]"}, t.lines...) {
		all, err := statements(source)
		if err != nil && source != old {
			return "", fmt.Errorf("it sets %s inline or by dotted keys, and ralplan needs the form [%s]", t.name[0], strings.Join(t.name, "."))
		} else if err != nil {
			return "", err
		}
		source = t.put(source, slices.DeleteFunc(all, func(s statement) bool { return !slices.Equal(s.table, t.name) }), line)
	}
	return source, nil
}

// put adds a line to our table, or corrects it. Own are the table's statements.
func (tomlTable) put(source string, own []statement, line string) string {
	key, _, isPair := strings.Cut(line, " = ")
	i := slices.IndexFunc(own, func(s statement) bool { return s.key == key || !isPair })
	if i >= 0 && isPair && !sameValue(source[own[i].from:own[i].end], line) {
		return source[:own[i].from] + line + source[own[i].end:]
	}
	line = lineEnds(source, line+"\n")
	switch {
	case i >= 0:
		return source
	case source == "":
		return line
	case !isPair:
		return source + lineEnds(source, "\n") + line
	}
	end := own[len(own)-1].to
	if !strings.HasSuffix(source[:end], "\n") {
		line = lineEnds(source, "\n") + line
	}
	return source[:end] + line + source[end:]
}

func sameValue(a, b string) bool {
	var x, y map[string]any
	return errors.Join(toml.Unmarshal([]byte(a), &x), toml.Unmarshal([]byte(b), &y)) == nil && reflect.DeepEqual(x, y)
}

func (t tomlTable) remove(old string) (string, error) {
	all, err := statements(old)
	for _, s := range slices.Backward(all) {
		if len(s.table) < len(t.name) || !slices.Equal(s.table[:len(t.name)], t.name) {
			continue
		}
		before, after := old[:s.from], old[s.to:]
		// The line break that install put before the heading goes with it.
		if lineEnd := lineEnds(old, "\n"); s.key == "" && (after == "" || strings.HasSuffix(before, lineEnd+lineEnd)) {
			before = strings.TrimSuffix(before, lineEnd)
		}
		old = before + after
	}
	return old, err
}
