// Package text turns the bytes that people save into clean text, and clean
// text into something safe to print.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize bounds every plan, note, reply and settings file that is read.
const MaxSize = 4 << 20

// The ways in which bytes fail to be text.
var (
	ErrBinary   = errors.New("it is a binary file, not text")
	ErrEncoding = errors.New("it is not UTF-8; save it as UTF-8 and try again")
	ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MiB; split it or shorten it", MaxSize>>20)
	ErrFolder   = errors.New("it is a folder; name a file in it")
)

// Decode returns data as UTF-8 with LF line ends and no byte-order mark.
func Decode(data []byte) (string, error) {
	data, _, err := transform.Bytes(xunicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	switch {
	case bytes.IndexByte(data, 0) >= 0:
		return "", ErrBinary
	case err != nil || !utf8.Valid(data):
		return "", ErrEncoding
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), nil
}

// Read decodes all of r, up to MaxSize.
func Read(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return "", err
	}
	if len(data) > MaxSize {
		return "", ErrTooLarge
	}
	return Decode(data)
}

// ReadFile decodes the file at path. Its errors name the file.
func ReadFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return "", fmt.Errorf("cannot read %s: %w", path, ErrFolder)
	}
	content, err := Read(file)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", path, err)
	}
	return content, nil
}

// Printable replaces whatever could steer a terminal or reorder what it shows.
// Line ends and tabs stay.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return utf8.RuneError
		}
		return r
	}, s)
}

// Line collapses s to a single line.
func Line(s string) string {
	return strings.Join(strings.Fields(s), " ")
}

// Count returns "1 task" or "3 tasks".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
