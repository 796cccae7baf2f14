package outline

import (
	"strings"

	"ralplan/internal/markdown"
	"ralplan/internal/text"
)

var (
	// Marks that need no language, and the capitals that programmers leave in any.
	blankMark = text.Pattern(`\?\?|？？|_{3,}|[○◯〇△×]{2}|\b(?:TODO|FIXME|XXX?|xxx+)\b|[:：]\**\s*<(?:[\pL -]{3,}|\p{Han}+|\p{Hangul}+)>|[(（]\s*[?？]\s*[)）]|[:：]\**\s*(?:[?？]|…+|\.{3})\s*$`)
	// "Label: to be supplied by design".
	toBeDone = text.Pattern(`(?:^|[:(|\[])[\s*_]*(to be [a-z]+(?:ed|en))(?:[^a-z ]|$| by| later)`)
	// "a.go:12 TODO" points at a comment.
	citedBefore = text.Pattern(`:\d+$`)
	// "<name of the flag here>" and "[insert limit]".
	blankToFill = text.Pattern(`[<\[{(](?:(?:fill |describe |ask |decide |여기에|ここに|此处|在此|填写)[^<>\[\](){}]*|[^<>\[\](){}]* here)[>\]})](?:[^(]|$)|[<\[](?:insert|add|your|link to|name of) [^>\]]*[>\]](?:[^(\[]|$)`)
)

// Placeholder returns the words, such as TBD, with which a line puts something
// off, and whether they are all that it says.
func Placeholder(line markdown.Line) (found string, alone bool) {
	if !line.Prose() {
		return "", false
	}
	value := line.Text
	if label, rest := labelOf(line); words().Progress.in(fold(label)) {
		return "", false
	} else if label != "" && rest != "" {
		value = rest
	} else if line.Kind == markdown.Heading {
		value = numberingOf(value).title
	}
	value, _ = markdown.CutCheckbox(value)
	v := words()
	bare := strings.TrimFunc(fold(value), isSign)
	// In a table, TODO is most often a state.
	if v.Placeholder.is(bare) || v.Blank.is(bare) && line.Kind != markdown.Heading && line.Kind != markdown.Row && !isCaption(fold(value)) {
		return strings.ToUpper(bare), !strings.Contains(value, "`") && line.Kind != markdown.Row
	}
	if found := putOff(plainWords(line.Text)); found != "" {
		return strings.ToUpper(found), false
	}
	return markIn(line), false
}

// putOff returns the words of a sentence that leave something for later.
func putOff(text string) string {
	v := words()
	if strings.ContainsAny(text, "([<{【") {
		text = strings.NewReplacer("【", "[", "】", "]").Replace(text)
		for _, aside := range brackets().FindAllString(text, -1) {
			if inner := aside[1 : len(aside)-1]; v.Blank.is(inner) || weight(inner) <= 3 && inner != "" && !isLatin(inner[0]) && v.Someday.prefix(inner) > 0 && !inLookalike(inner, 0) {
				return inner
			}
		}
		if blank := blankToFill().FindString(text); blank != "" {
			return strings.TrimSpace(blank)
		}
	}
	if start, end := v.Placeholder.find(text); start >= 0 {
		if v.Negation.ends(text[:start]) || strings.HasSuffix(text[:start], `"`) {
			return ""
		}
		return text[start:end]
	}
	if strings.Contains(text, "to be ") {
		if match := toBeDone().FindStringSubmatch(text); match != nil {
			return match[1]
		}
	}
	if v.Someday.ends(text) && !containsAny(text, "待", " or ", "|") {
		if last := (Statement{Text: text}).Conclusion().Text; weight(last) <= 5 {
			return last
		}
	}
	if !v.Decide.in(text) {
		return ""
	}
	for clause := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(".,;:()|。", r) }) {
		later, laterEnd := v.Later.find(clause)
		decide, decideEnd := v.Decide.find(clause)
		if later < 0 || decide < 0 {
			continue
		}
		if phrase := clause[min(later, decide):max(laterEnd, decideEnd)]; weight(phrase) <= 7 {
			return phrase
		}
	}
	return ""
}

// markIn returns a mark such as "TODO" or "___", unless it names a task, a state or a comment in the code.
func markIn(line markdown.Line) string {
	for _, span := range markdown.Spans(line.Text) {
		if bare := strings.Trim(span.Text, "<>[]{}"); words().Placeholder.is(fold(bare)) && bare != "???" {
			return span.Text
		}
	}
	text := markdown.WithoutCode(line.Text)
	if line.Kind == markdown.Heading || !containsAny(text, "?", "？", "___", "○", "◯", "〇", "△", "××", "TODO", "FIXME", "XX", "xxx", "…", "...", "<") {
		return ""
	}
	at := blankMark().FindStringIndex(text)
	if at == nil {
		return ""
	}
	mark, before, after := text[at[0]:at[1]], strings.TrimSpace(text[:at[0]]), strings.TrimLeft(text[at[1]:], "* ")
	isWord := isLatin(mark[0] | 0x20)
	opens := strings.HasPrefix(after, ":") || strings.HasPrefix(after, "：") || strings.HasPrefix(after, "(")
	closes := strings.IndexFunc(after+".", isSign) == 0 && !strings.HasPrefix(after, "/") && (line.Kind != markdown.Row || !strings.HasSuffix(before, "|"))
	if isWord && (!opens && !closes && mark != "XXX" || weight(before+after) == 0 || words().Link.ends(fold(before)) || citedBefore().MatchString(before)) {
		return ""
	}
	return strings.TrimLeft(mark, ":：* ")
}
