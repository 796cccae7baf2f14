package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"ralplan/internal/markdown"
)

const formatVersion = "1"

// ParseHeader reads the front matter alone.
func ParseHeader(text string) (Header, error) {
	front := markdown.FrontMatterOf(text)
	value := func(key string) string {
		i := keyIndex(front, key)
		if i < 0 {
			return ""
		}
		_, value, _ := strings.Cut(front[i].Text, ":")
		return strings.ToLower(strings.Trim(value, " \t\"'"))
	}
	if keyIndex(front, "ralplan") < 0 {
		return Header{}, ErrForeign
	}
	if version := value("ralplan"); version != formatVersion {
		if strings.Trim(version, "0123456789.") != "" {
			return Header{}, ErrForeign
		}
		return Header{}, fmt.Errorf("it is in format %q, and this ralplan reads format %s; upgrade ralplan", version, formatVersion)
	}
	return Header{Status(value("status")), value("consensus"), Mode(value("mode")), value("base"), value("reviewed")}, nil
}

func keyIndex(front markdown.Lines, key string) int {
	return slices.IndexFunc(front, func(line markdown.Line) bool {
		written, _, found := strings.Cut(line.Raw, ":")
		return found && strings.EqualFold(strings.TrimRight(written, " "), key)
	})
}

func (h Header) render() string {
	lines := []string{"---", "ralplan: " + formatVersion}
	for _, entry := range [][2]string{
		{"status", string(h.Status)}, {"consensus", h.Consensus}, {"mode", string(h.Mode)}, {"base", h.Base}, {"reviewed", h.Reviewed},
	} {
		if entry[1] != "" {
			lines = append(lines, entry[0]+": "+oneLine(entry[1]))
		}
	}
	return strings.Join(lines, "\n") + "\n---\n\n"
}

// Digest identifies all of a plan but its status line. Line ends and a
// byte-order mark do not count.
func Digest(text string) string { return digestWithout(text, "status") }

// Edited reports whether a plan differs from the text that left the loop. One
// with no reviewed line has nothing to differ from.
func Edited(text string) bool {
	header, err := ParseHeader(text)
	return err == nil && header.Reviewed != "" && header.Reviewed != reviewedDigest(text)
}

func reviewedDigest(text string) string { return digestWithout(text, "status", "reviewed")[:16] }

func digestWithout(text string, keys ...string) string {
	text = lineFeeds(strings.TrimPrefix(text, "\ufeff"))
	for _, key := range keys {
		front := markdown.FrontMatterOf(text)
		if i := keyIndex(front, key); i >= 0 {
			text = text[:front[i].Offset] + text[front[i+1].Offset:]
		}
	}
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// WithStatus sets the status line and touches no other byte. A foreign plan
// comes back as it is.
func WithStatus(text string, s Status) string {
	front := markdown.FrontMatterOf(text)
	format := keyIndex(front, "ralplan")
	if format < 0 {
		return text
	}
	line := "status: " + string(s)
	if i := keyIndex(front, "status"); i >= 0 {
		return text[:front[i].Offset] + line + text[front[i].Offset+len(front[i].Raw):]
	}
	end, next := front[format].Offset+len(front[format].Raw), front[format+1].Offset
	return text[:next] + line + text[end:]
}
