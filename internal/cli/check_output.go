package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"ralplan/internal/check"
	"ralplan/internal/text"
)

// showFindings opens each finding with its place, in the form that editors follow.
func showFindings(w io.Writer, p checkedPlan) {
	var b strings.Builder
	for _, f := range p.Findings {
		number := strconv.Itoa(f.Line)
		fmt.Fprintf(&b, "%s:%s: %s: %s [%s]\n", p.Path, number, f.Severity, f.Message, f.Rule)
		if f.Excerpt != "" {
			fmt.Fprintf(&b, "  %s | %s\n", number, f.Excerpt)
		}
		fmt.Fprintf(&b, "  %s = fix: %s\n\n", strings.Repeat(" ", len(number)), f.Fix)
	}
	fmt.Fprintln(w, text.Printable(b.String()+p.summary()))
}

func (p checkedPlan) summary() string {
	errors := len(p.Errors())
	verdict := text.Count(errors, "error") + ", " + text.Count(len(p.Findings)-errors, "warning")
	if len(p.Findings) == 0 {
		verdict = "no findings"
	}
	if p.Fixed {
		verdict += "; moved citations were corrected"
	}
	return fmt.Sprintf("%s: %s, %s", text.Line(p.Path), text.Count(len(p.Tasks), "task"), verdict)
}

// showAnnotations writes GitHub's workflow commands, escaped so that a plan's text cannot issue one.
func showAnnotations(w io.Writer, p checkedPlan) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, f := range p.Findings {
		fmt.Fprintf(w, "::%s file=%s,line=%d,title=%s::%s\n", f.Severity, property.Replace(text.Printable(filepath.ToSlash(p.name))), f.Line,
			f.Rule, data.Replace(text.Printable(f.Message+"\nFix: "+f.Fix)))
	}
	fmt.Fprintln(w, "Checked", text.Printable(p.summary()))
}

func (a *app) listRules() error {
	rules := check.Rules()
	return result(a, struct {
		Rules []check.Rule `json:"rules"`
	}{rules}, func(w io.Writer) {
		for _, rule := range rules {
			fmt.Fprintf(w, "%-19s %s\n", rule.Name, rule.Doc)
		}
	})
}
