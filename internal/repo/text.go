package repo

import (
	"context"
	"fmt"
	"strings"
)

// Text is a decoded file whose lines are redacted as they are asked for, since
// redaction is most of the cost of reading one.
type Text struct {
	raw      []string // with private keys blanked already
	redactor redactor
}

// Len is the number of lines.
func (t Text) Len() int { return len(t.raw) }

// Line returns line n, from 1.
func (t Text) Line(n int) string {
	before := ""
	if n > 1 {
		before = t.raw[n-2]
	}
	return t.redactor.line(before, t.raw[n-1])
}

// Lines returns the lines from first to last, or to the end.
func (t Text) Lines(first, last int) []string {
	var lines []string
	for n := first; n <= min(last, t.Len()); n++ {
		lines = append(lines, t.Line(n))
	}
	return lines
}

// Lines returns a file's lines, decoded and redacted.
func (r *Repo) Lines(path string) ([]string, error) {
	text, err := r.Text(path)
	return text.Lines(1, text.Len()), err
}

// Text reads a file.
func (r *Repo) Text(path string) (Text, error) {
	text, err := r.text(path)
	if err != nil {
		return Text{}, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

func (r *Repo) text(path string) (Text, error) {
	x, err := r.index()
	if err != nil {
		return Text{}, err
	}
	file, err := r.locate(x, path)
	if err != nil {
		return Text{}, err
	}
	reader, err := r.source.open(context.Background())
	if err != nil {
		return Text{}, err
	}
	defer reader.close()
	data, err := readText(reader, file)
	if err != nil || len(data) == 0 {
		return Text{}, err
	}
	raw := strings.Split(strings.TrimSuffix(validUTF8(redactKeys(data)), "\n"), "\n")
	for i := range raw {
		raw[i] = strings.TrimRight(raw[i], "\r")
	}
	return Text{raw, redactorFor(file.path)}, nil
}
