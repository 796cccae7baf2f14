package markdown

import "strings"

// CutFence splits a line that is a code fence into the fence and its language.
func CutFence(s string) (fence, info string) {
	if !strings.HasPrefix(s, "```") && !strings.HasPrefix(s, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(s, s[:1])
	if s[0] == '`' && strings.Contains(info, "`") {
		return "", ""
	}
	return s[:len(s)-len(info)], strings.TrimSpace(info)
}

// mendFences blanks, in masked, the fences that CommonMark would pair wrongly:
// those of a block inside another block, and one that nothing closes.
func (ls Lines) mendFences(masked []byte) {
	var fences Lines
	for _, line := range ls.Body() {
		_, line.Text = CutMarkers(line.Text)
		if fence, _ := CutFence(line.Text); fence != "" {
			fences = append(fences, line)
		}
	}
	blank := func(line Line) {
		masked[line.Offset+strings.Index(line.Raw, line.Text)] = '.'
	}
	for i := 0; i < len(fences); i++ {
		length := blockLength(fences[i:])
		if length == 0 {
			blank(fences[i])
			continue
		}
		for _, inner := range fences[i+1 : i+length] {
			blank(inner)
		}
		i += length
	}
}

// maxInnerFences bounds the search for the end of a block.
const maxInnerFences = 64

// blockLength returns the index of the fence that closes fences[0], or 0. A
// fence that names a language never closes: it opens a nested block.
func blockLength(fences Lines) int {
	opening, language := CutFence(fences[0].Text)
	depth := 1
	for i := 1; i < min(len(fences), maxInnerFences); i++ {
		fence, info := CutFence(fences[i].Text)
		switch {
		case !strings.HasPrefix(fence, opening):
		case info == "":
			if depth--; depth == 0 {
				return i
			}
		case language == "" || language == "md" || language == "markdown" || language == "text":
			depth++
		case depth == 1 && !closedTwice(fences[i:]):
			return 0
		default:
			depth++
		}
	}
	return 0
}

// closedTwice reports whether two bare fences follow fences[0]: its own, and
// that of a block around it.
func closedTwice(fences Lines) bool {
	return len(fences) > 2 && strings.Trim(fences[1].Text+fences[2].Text, "`~") == ""
}
