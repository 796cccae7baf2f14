package plan

import (
	"slices"
	"strings"

	"ralplan/internal/markdown"
)

// Compose returns a whole file, with a reviewed line by which a later edit shows.
func Compose(h Header, body string, r Record) string {
	body = r.addTo(strings.Trim(lineFeeds(body), "\n") + "\n")
	h.Reviewed = reviewedDigest(h.render() + body)
	return h.render() + body
}

// Body returns a plan without what Compose adds. A foreign plan comes back whole.
func Body(text string) string {
	if _, err := ParseHeader(text); err != nil {
		return text
	}
	body, _ := splitRecord(markdown.Parse(text).Body())
	return strings.Trim(body.String(), "\n") + "\n"
}

// addTo puts what is still open first under "Before you approve", and the
// review before the ADR.
func (r Record) addTo(body string) string {
	var open, review writer
	open.field(labelStillOpen, r.StillOpen...)
	review.field(labelObjection, r.Objection)
	review.field(labelTension, r.Tension)
	review.field(labelSynthesis, r.Synthesis)
	review.field(labelRoles, r.Roles)
	review.block(r.table())

	if review.Len() > 0 {
		section := "## " + HeadingReview + "\n\n" + review.String()
		if adr := Find(markdown.Parse(body), HeadingADR); adr != nil {
			body = body[:adr[0].Offset] + section + "\n" + body[adr[0].Offset:]
		} else {
			body += "\n" + section
		}
	}
	if open.Len() == 0 {
		return body
	}
	lines := markdown.Parse(body)
	approve := Find(lines, HeadingApprove)
	if approve == nil {
		at := slices.IndexFunc(lines, func(l markdown.Line) bool { return l.Kind == markdown.Heading && l.Level > 1 })
		if at < 0 {
			return body + "\n## " + HeadingApprove + "\n\n" + open.String()
		}
		return lines[:at].String() + "## " + HeadingApprove + "\n\n" + open.String() + "\n" + lines[at:].String()
	}
	at := approve[0].Number
	if len(approve) > 2 && approve[1].Raw == "" && approve[2].Kind == markdown.Item {
		return lines[:at+1].String() + open.String() + lines[at+1:].String()
	}
	return lines[:at].String() + "\n" + open.String() + lines[at:].String()
}

func (r Record) table() string {
	if len(r.Findings) == 0 {
		return ""
	}
	rows := []string{"| Finding | Severity | Outcome |", "| --- | --- | --- |"}
	cell := func(s string) string { return strings.ReplaceAll(escape(s), "|", `\|`) }
	for _, f := range r.Findings {
		rows = append(rows, "| "+cell(f.ID+": "+f.Finding)+" | "+cell(f.Severity)+" | "+cell(f.Outcome)+" |")
	}
	return strings.Join(rows, "\n")
}

// splitRecord is the inverse of addTo. The lines that stay keep their numbers.
func splitRecord(lines markdown.Lines) (markdown.Lines, Record) {
	added := map[int]bool{}
	approve, review := Find(lines, HeadingApprove), Find(lines, HeadingReview)
	if review != nil && review[0].Level != 2 {
		review = nil
	}
	for _, line := range review {
		added[line.Number] = true
	}
	open := fieldsOf(approve)
	for _, item := range open {
		for _, line := range item.lines {
			added[line.Number] = item.label == labelStillOpen && line.Kind != markdown.Blank
		}
	}
	if len(open) > 0 && approve[1].Raw == "" && !slices.ContainsFunc(open, func(f field) bool { return f.label != labelStillOpen }) {
		added[approve[1].Number] = true
	}

	said := fieldsOf(review)
	record := Record{
		StillOpen: open.all(labelStillOpen), Objection: said.one(labelObjection), Tension: said.one(labelTension),
		Synthesis: said.one(labelSynthesis), Roles: said.one(labelRoles),
	}
	rows := 0
	for _, line := range review {
		if line.Kind != markdown.Row {
			continue
		}
		rows++
		if cells := markdown.Cells(line.Text); rows > 2 && len(cells) == 3 {
			id, finding, _ := strings.Cut(unescape(cells[0]), ":")
			record.Findings = append(record.Findings, Outcome{id, strings.TrimSpace(finding), unescape(cells[1]), unescape(cells[2])})
		}
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line markdown.Line) bool { return added[line.Number] }), record
}
