package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"ralplan/internal/text"
)

// maxFileSize also bounds how deep the parser can nest.
const maxFileSize = 256 << 10

// applyFile lays the file at path, if there is one, over the settings. A file
// that is not trusted may set only the keys that are open to projects.
func (s *Settings) applyFile(path string, trusted bool) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular() || info.Size() > maxFileSize:
		return fmt.Errorf("%s: want a settings file of at most %d KiB; replace it or remove it", path, maxFileSize>>10)
	}
	content, err := text.ReadFile(path)
	if err != nil {
		return err
	}
	if err := s.apply(content, trusted); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (s *Settings) apply(content string, trusted bool) error {
	var document map[string]any
	if err := toml.Unmarshal([]byte(content), &document); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			return explain(syntax, content)
		}
		return err
	}
	values := map[string]string{}
	if err := collect(values, "", document); err != nil {
		return err
	}
	for _, k := range keys() {
		value, present := values[k.name]
		if !present {
			continue
		}
		if !trusted && !k.project {
			return fmt.Errorf("a project's settings cannot set %q; remove it there, and if you want it, put it in %s or set %s",
				k.name, UserFile(), k.variable())
		}
		if err := k.set(s, value); err != nil {
			return fmt.Errorf("%s: %w", k.name, err)
		}
	}
	return nil
}

// explain adds the next step to a syntax error. It never quotes the line, which may hold a key.
func explain(syntax *toml.DecodeError, content string) error {
	line, column := syntax.Position()
	var found rune
	if lines := strings.Split(content, "\n"); line <= len(lines) && column <= len(lines[line-1]) {
		found, _ = utf8.DecodeRuneInString(lines[line-1][column-1:])
	}
	switch {
	case found > unicode.MaxASCII: // the parser would name its first byte
		return fmt.Errorf("line %d: %#U is outside quotes; use plain spaces and straight quotes", line, found)
	case strings.Contains(syntax.Error(), "should be a table"):
		return fmt.Errorf(`line %d: %w; under [ROLE], write backend = "..." in place of ROLE = "..."`, line, syntax)
	}
	return fmt.Errorf("line %d: %w; mend the line (text needs quotes)", line, syntax)
}

// collect files each value of a table, as text, under the name of its key.
func collect(values map[string]string, prefix string, table map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if inner, ok := table[name].(map[string]any); ok && (len(inner) > 0 || isTable(prefix+name)) {
			if err := collect(values, prefix+name+".", inner); err != nil {
				return err
			}
			continue
		}
		k, err := findKey(prefix + name)
		if err != nil {
			return err
		}
		if _, twice := values[k.name]; twice {
			return fmt.Errorf("%q is set twice; keep one", k.name)
		}
		if _, list := table[name].([]any); list && !k.takesList() {
			return fmt.Errorf("%s: want one value, not a list", k.name)
		}
		if values[k.name], err = valueText(table[name]); err != nil {
			return fmt.Errorf("%s: %w", k.name, err)
		}
	}
	return nil
}

// valueText writes a list one item a line.
func valueText(value any) (string, error) {
	switch value := value.(type) {
	case string, int64, float64:
		return strings.TrimSpace(fmt.Sprint(value)), nil
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			var ok bool
			if items[i], ok = item.(string); !ok {
				return "", errors.New("want a list of quoted texts")
			}
		}
		return strings.Join(items, "\n"), nil
	}
	return "", errors.New("want a quoted text, a number or a list")
}
